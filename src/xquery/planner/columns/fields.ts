// Finds the indexes that hold the values of a path.
import { isDeepStrictEqual } from "node:util";
import {
  type IndexDefinition,
  isGeospatial,
  type Name,
  type Source,
} from "../../../index/columns/definition.ts";
import { elementStep, type PatternStep } from "../../../index/node-pattern.ts";
import type { Field } from "./tests.ts";

/** Child steps from a node, and perhaps an attribute. */
export interface RelativePath {
  readonly steps: readonly PatternStep[];
  readonly attribute?: Name;
}

/** A field, and the index that would serve it best. */
export interface Located extends Field {
  readonly source: Source;
}

/** The fields of the nodes that a pattern selects. */
export class Fields {
  private readonly indexes: readonly IndexDefinition[];
  private readonly pattern: readonly PatternStep[];

  constructor(indexes: readonly IndexDefinition[], pattern: readonly PatternStep[]) {
    this.indexes = indexes;
    this.pattern = pattern;
  }

  /** With `isPoint`, the path's value is the text of a point. */
  value(path: RelativePath, isPoint = false): Located | undefined {
    const { steps, attribute } = path;
    const name = this.nameAfter(steps);
    if (!name) return undefined;
    const source: Source = attribute
      ? { kind: "attribute", parent: name, name: attribute }
      : { kind: "element", name };
    const indexes = this.indexes.filter(
      (index) =>
        (isPoint ? index.type === "point" : !isGeospatial(index.type)) &&
        (isDeepStrictEqual(index.source, source) ||
          selectsAll(index, [...this.pattern, ...steps], attribute)),
    );
    const jsonName = attribute || name.namespace !== "" ? undefined : elementStep(name);
    return { source, indexes, steps, text: pathText(path), jsonName };
  }

  /** Two attributes, or two children, of one node. */
  pair(latitude: RelativePath, longitude: RelativePath): Located | undefined {
    const [first, second] = [latitude, longitude].map(({ steps, attribute }) =>
      attribute
        ? { steps, name: attribute, kind: "attribute-pair" as const }
        : { steps: steps.slice(0, -1), name: steps.at(-1)?.name, kind: "element-pair" as const },
    );
    const parent = this.nameAfter(first.steps);
    if (
      !parent ||
      !first.name ||
      !second.name ||
      first.kind !== second.kind ||
      !isDeepStrictEqual(first.steps, second.steps)
    )
      return undefined;
    const source = { kind: first.kind, parent, latitude: first.name, longitude: second.name };
    const indexes = this.indexes.filter((index) => isDeepStrictEqual(index.source, source));
    return { source, indexes, steps: first.steps, text: `${pathText(latitude)}, ${pathText(longitude)}` };
  }

  private nameAfter(steps: readonly PatternStep[]): Name | undefined {
    return (steps.at(-1) ?? this.pattern.at(-1))?.name;
  }
}

function pathText({ steps, attribute }: RelativePath): string {
  const names = steps.map(({ name }) => name?.local ?? "*");
  return [...names, ...(attribute ? [`@${attribute.local}`] : [])].join("/") || ".";
}

const PLAIN_PATH = /^(\/\/?)((?:[\p{L}\p{N}_.:-]+\/)*@?[\p{L}\p{N}_.:-]+)$/u;

/** Whether a path index is a plain one, such as /a/b or //b/@c, that has every node at these steps. */
function selectsAll(
  { source, selector }: IndexDefinition,
  steps: readonly PatternStep[],
  attribute?: Name,
): boolean {
  const parts = source.kind === "path" && PLAIN_PATH.exec(selector?.path ?? "");
  if (!parts || parts[2].includes("::") || parts[2].includes("@") !== (attribute !== undefined)) return false;
  const names = parts[2]
    .replace("@", "")
    .split("/")
    .map((text) => {
      const [local, prefix] = text.split(":").reverse() as [string, string?];
      return { namespace: prefix === undefined ? "" : selector?.namespaces[prefix], local };
    });
  const all = attribute ? [...steps, { name: attribute, deep: false }] : steps;
  const tail = parts[1] === "/" ? all : all.slice(-names.length);
  const areChildren = tail.every(({ deep }, at) => !deep || (at === 0 && parts[1] === "//"));
  return (
    areChildren &&
    isDeepStrictEqual(
      tail.map(({ name }) => name),
      names,
    )
  );
}
