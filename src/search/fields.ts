// A field is a named part of each document: what its paths and included elements hold, less its excluded elements.
import type { DatabaseProperties } from "../database/config/database-properties.ts";
import { anchored } from "../database/config/indexes.ts";
import { noDatabase } from "../database/documents.ts";
import type { Snapshot } from "../database/snapshot.ts";
import { UNKNOWN } from "../index/query.ts";
import { QName } from "../model/atomic/qname.ts";
import { CoppiceError } from "../model/errors.ts";
import { isNameTestable } from "../model/nodes/axes.ts";
import { ATTRIBUTE, TEXT } from "../model/nodes/kinds.ts";
import type { NodeTable } from "../model/nodes/table.ts";
import type { Compiler } from "./matcher.ts";
import { Names, type TextSource } from "./names.ts";
import type { ValueSource } from "./values.ts";

type Definition = DatabaseProperties["field"][number];
type RowTest = (table: NodeTable, row: number) => boolean;

interface Field {
  readonly text: TextSource;
  readonly values: ValueSource;
  /** The greatest of its parts' weights. */
  readonly weight: number;
}

const compiled = new WeakMap<Definition, Field>();

export function fieldsOf(names: readonly string[], { snapshot }: Pick<Compiler, "snapshot">): Field[] {
  if (!snapshot) throw noDatabase();
  return names.map((name) => {
    const definition = snapshot.properties.field.find((field) => field["field-name"] === name);
    if (!definition) throw noSuchField(name);
    const field = compiled.get(definition) ?? compileField(definition, snapshot);
    compiled.set(definition, field);
    return field;
  });
}

function noSuchField(name: string): CoppiceError {
  const example = { field: [{ "field-name": name, "field-path": [{ path: "//title" }] }] };
  return new CoppiceError(
    "XDMP-NOFIELD",
    `There is no field ${JSON.stringify(name)}. Define it with \`coppice config apply\`, like this: ${JSON.stringify(example)}`,
  );
}

function compileField(definition: Definition, snapshot: Snapshot): Field {
  const paths = definition["field-path"];
  const isOnPath = selectedBy(paths.map(({ path }) => anchored(path)).join(" | "), snapshot);
  const isIncluded = named(definition["included-element"]);
  const isExcluded = named(definition["excluded-element"]);
  const isPart: RowTest = (table, row) => isIncluded(table, row) || isOnPath(table, row);
  // The nearest part or excluded element above some text decides.
  const holds: RowTest = (table, text) => {
    if (table.kind(text) === ATTRIBUTE) return isOnPath(table, text);
    if (table.kind(text) !== TEXT) return false;
    for (let row = text; row >= 0; row = table.parent(row)) {
      if (isExcluded(table, row)) return false;
      if (isPart(table, row)) return true;
    }
    return definition["include-root"];
  };
  const textOf = (table: NodeTable, part: number): string => {
    const texts: string[] = [];
    for (let row = part; row < table.end(part); row++) {
      if (table.kind(row) === TEXT && holds(table, row)) texts.push(table.value(row));
    }
    return texts.join(" ");
  };
  const weights = [...paths, ...definition["included-element"]].map(({ weight }) => weight);
  return {
    text: { index: UNKNOWN, isAttribute: paths.some(({ path }) => /@|attribute/.test(path)), has: holds },
    values: {
      has: (table, row) => isPart(table, row) || (definition["include-root"] && table.root(row) + 1 === row),
      textOf,
    },
    weight: weights.length > 0 ? Math.max(...weights) : 1,
  };
}

function named(elements: Definition["excluded-element"]): RowTest {
  const names = new Names(
    elements.flatMap((element) =>
      element.localname.split(" ").map((local) => new QName(element["namespace-uri"], local)),
    ),
  );
  return (table, row) => names.has(table, row) && isNameTestable(table, row);
}

function selectedBy(path: string, { properties, compilePath }: Snapshot): RowTest {
  if (path === "") return () => false;
  const namespaces = Object.fromEntries(
    properties["path-namespace"].map((each) => [each.prefix, each["namespace-uri"]]),
  );
  const select = compilePath({ path, namespaces });
  const last = new WeakMap<NodeTable, { root: number; rows: ReadonlySet<number> }>();
  return (table, row) => {
    let known = last.get(table);
    if (!known || row < known.root || row >= table.end(known.root)) {
      const root = table.root(row);
      last.set(table, (known = { root, rows: new Set(select(table, root)) }));
    }
    return known.rows.has(row);
  };
}
