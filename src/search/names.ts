import type { Query, Step } from "../index/query.ts";
import type { Role } from "../model/cts/kinds.ts";
import type { CtsQuery } from "../model/cts/query.ts";
import { ATTRIBUTE, ELEMENT, TEXT } from "../model/nodes/kinds.ts";
import { nameId } from "../model/nodes/names.ts";
import type { QName } from "../model/atomic/qname.ts";
import type { NodeTable } from "../model/nodes/table.ts";
import { allOf, anyOf } from "./matcher.ts";

/** Names of elements or attributes. A JSON property counts as an element in no namespace. */
export class Names {
  readonly steps: readonly Step[];
  private readonly ids: readonly number[];

  constructor(names: readonly (QName | string)[], attribute = false) {
    this.steps = names.map((name) =>
      typeof name === "string"
        ? { namespace: "", local: name, attribute }
        : { namespace: name.namespace, local: name.local, attribute },
    );
    this.ids = this.steps.map(({ namespace, local }) => nameId(namespace, local));
  }

  static of(query: CtsQuery, role: Role = "names"): Names {
    return new Names(query.names(role), role === "inner");
  }

  get index(): Query {
    return anyOf(this.steps.map((step) => ({ kind: "name", step })));
  }

  has(table: NodeTable, row: number): boolean {
    return this.ids.includes(table.name(row));
  }
}

/** The rows whose text is searched. */
export interface TextSource {
  /** True where a document may have such a row. */
  readonly index?: Query;
  /** The word index does not hold their words. */
  readonly isAttribute?: boolean;
  /** `top` is the node that is being matched. */
  has(table: NodeTable, row: number, top: number): boolean;
}

/** Attributes count only when they are asked about themselves. */
export const ALL_TEXT: TextSource = {
  has: (table, row, top) => table.kind(row) === TEXT || (row === top && table.kind(row) === ATTRIBUTE),
};

/** The text children of elements, and the strings of JSON properties. */
export function ownText(names: Names): TextSource {
  return {
    index: names.index,
    has: (table, row, top) =>
      table.kind(row) === TEXT &&
      (names.has(table, row) || (row > top && isElementNamed(names, table, table.parent(row)))),
  };
}

export function attributeText(elements: Names, attributes: Names): TextSource {
  return {
    index: allOf(elements.index, attributes.index),
    isAttribute: true,
    has: (table, row) =>
      table.kind(row) === ATTRIBUTE &&
      attributes.has(table, row) &&
      isElementNamed(elements, table, table.parent(row)),
  };
}

function isElementNamed(names: Names, table: NodeTable, row: number): boolean {
  return row >= 0 && table.kind(row) === ELEMENT && names.has(table, row);
}
