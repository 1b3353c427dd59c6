// Query text as a structured query.
import { QUERY_KINDS } from "../../model/cts/kinds.ts";
import { settingIn } from "../../model/options.ts";
import { definitionOf, type QueryOptions } from "./options.ts";
import { parseQueryText, type Syntax, type SyntaxOf } from "./query-text.ts";
import { invalid, leaf, Tag } from "./tag.ts";

/** For each kind of constraint: the query that uses it, and the child of that which holds the value. */
const USES: Readonly<Record<string, readonly [query: string, holder: string] | undefined>> = {
  word: ["word", "text"],
  value: ["value", "text"],
  range: ["range", "value"],
  collection: ["collection", "uri"],
  custom: ["custom", "text"],
};

const CONTAINERS: Readonly<Record<string, string | undefined>> = {
  container: "container",
  "element-query": "element",
  properties: "properties",
};

/** A query for each text that has a term. */
export function structuredFromText(texts: readonly string[], options: QueryOptions): Tag[] {
  const { dialect } = options;
  return texts.flatMap((text) => {
    const syntax = parseQueryText(text, dialect);
    return syntax ? structuredOf(syntax, options) : [];
  });
}

type TermReader = (text: string) => Tag;

const plainTerm: TermReader = (text) => new Tag("term-query", [leaf("text", text)]);

export function structuredOf(syntax: Syntax, options: QueryOptions, term = plainTerm): Tag {
  const convert = (inner: Syntax): Tag => structuredOf(inner, options, term);
  switch (syntax.kind) {
    case "term":
      return term(syntax.text);
    case "group":
      return convert(syntax.inner);
    case "not":
      return new Tag("not-query", [convert(syntax.inner)]);
    case "joined":
      return joined(syntax, syntax.operands.map(convert));
    case "tagged":
      return tagged(syntax, options);
  }
}

function joined({ joiner: { kind }, distance, options }: SyntaxOf<"joined">, operands: Tag[]): Tag {
  const name = `${kind}-query`;
  const { parts } = QUERY_KINDS[kind];
  if (parts[1].role === "second") {
    return new Tag(
      name,
      operands.map((operand, at) => new Tag(parts[at].name, [operand])),
    );
  }
  const least = settingIn(options, "minimum-distance");
  const ordered = options.includes("ordered") ? true : undefined;
  return new Tag(name, [
    ...operands,
    leaf("distance", distance),
    leaf("minimum-distance", least),
    leaf("ordered", ordered),
  ]);
}

function tagged({ tag, comparer, value, source }: SyntaxOf<"tagged">, options: QueryOptions): Tag {
  const constraint = options.named(tag, "constraint");
  if (!constraint) {
    const states = options.named(tag, "operator")?.all("state") ?? [];
    // What a person types for a state that does not exist is just words.
    if (value.kind !== "term" || !states.some((state) => state.get("name") === value.text))
      return plainTerm(source);
    return new Tag("operator-state", [leaf("operator-name", tag), leaf("state-name", value.text)]);
  }
  const kind = definitionOf(constraint).name;
  const name = leaf("constraint-name", tag);
  if (comparer.compare !== undefined && kind !== "range" && kind !== "custom") {
    throw invalid(`${comparer.symbol} needs a range constraint, and ${tag} is a ${kind} constraint`);
  }
  const container = CONTAINERS[kind];
  if (container) return new Tag(`${container}-constraint-query`, [name, structuredOf(value, options)]);

  const [query, holder] = USES[kind] ?? ["geospatial", "text"];
  const attributes = {
    joiner: kind !== "custom" ? undefined : comparer.isWord ? ` ${comparer.symbol} ` : comparer.symbol,
  };
  const operator = leaf("range-operator", comparer.compare);
  return structuredOf(
    value,
    options,
    (text) => new Tag(`${query}-constraint-query`, [name, leaf(holder, text), operator], attributes),
  );
}
