// cts:parse: query text whose tags are bound to references, fields or functions.
import { type IndexKind, Reference } from "../../search/reference.ts";
import type { Name } from "../../index/columns/definition.ts";
import { QName } from "../../model/atomic/qname.ts";
import { textOf } from "../../model/atomic/strings.ts";
import { castText } from "../../model/cast.ts";
import type { KindName } from "../../model/cts/kinds.ts";
import { CtsQuery } from "../../model/cts/query.ts";
import { CoppiceError } from "../../model/errors.ts";
import { FunctionReference } from "../../model/function-reference.ts";
import { parseRegion } from "../../model/geo/parse.ts";
import { type Atomic, isAtomic, isCallable, type Item } from "../../model/item.ts";
import type { MutableMap } from "../../model/marklogic-values.ts";
import { describeItem, quote } from "../../model/types/describe.ts";
import { allOf, EVERY_MATCH, joinedQuery, optionalDouble } from "./combine.ts";
import { type Comparer, DEFAULT_GRAMMAR, type Grammar } from "./grammar.ts";
import { parseQueryText, type Syntax } from "./query-text.ts";
import { queryOf } from "./structured.ts";
import { geospatialKind, RANGE_OPERATORS } from "./targets.ts";

const COLON: Comparer = { symbol: ":", isWord: false };

const GRAMMAR: Grammar = {
  ...DEFAULT_GRAMMAR,
  comparers: [
    COLON,
    // The longer symbols come first. A plain = asks for a value, which needs no index.
    ...["NE", "LE", "GE", "LT", "GT"].map((compare) => ({
      symbol: RANGE_OPERATORS[compare],
      isWord: false,
      compare,
    })),
    { symbol: "=", isWord: false },
    ...Object.keys(RANGE_OPERATORS).flatMap((compare) =>
      [compare, compare.toLowerCase()].map((symbol) => ({ symbol, isWord: true, compare })),
    ),
  ],
};

interface Use {
  readonly comparer: Comparer;
  readonly values: readonly string[];
  readonly options: readonly string[];
}

export function parseBound(text: string, bindings: MutableMap | undefined): CtsQuery {
  const tags = [...(bindings?.entries.keys() ?? [])];
  const convert = (syntax: Syntax, tag = "", comparer = COLON): CtsQuery => {
    const binding = bindings?.entries.get(tag)?.at(0);
    const inner = (each: Syntax): CtsQuery => convert(each, tag, comparer);
    const terms = listedTerms(syntax, tag !== "");
    if (terms) return boundQuery(binding, { comparer, ...terms });
    if (syntax.kind === "tagged") return convert(syntax.value, syntax.tag, syntax.comparer);
    if (syntax.kind === "joined") return joinedQuery(syntax, syntax.operands.map(inner));
    if (syntax.kind === "not") return new CtsQuery("not", [[inner(syntax.inner)]]);
    return syntax.kind === "group" ? inner(syntax.inner) : EVERY_MATCH;
  };
  const syntax = parseQueryText(text, { grammar: GRAMMAR, tags, isStrict: true });
  return syntax ? convert(syntax) : EVERY_MATCH;
}

/** One term; or after a tag, terms in parentheses, of which any may match. */
function listedTerms(syntax: Syntax, isTagged: boolean): Omit<Use, "comparer"> | undefined {
  const list = isTagged && syntax.kind === "joined" && syntax.symbol === "" ? syntax.operands : [syntax];
  const terms = list.filter((each) => each.kind === "term");
  if (terms.length < list.length) return undefined;
  return { values: terms.map(({ text }) => text), options: terms.flatMap(({ options }) => options) };
}

function boundQuery(binding: Item | undefined, use: Use): CtsQuery {
  if (binding === undefined) return leafQuery("word", [use.values], use);
  if (binding instanceof Reference) return referenceQuery(binding, use);
  const callee = binding instanceof FunctionReference ? binding.resolve(3) : binding;
  if (isCallable(callee))
    return allOf(callee.call([use.comparer.symbol], use.values, use.options).map(queryOf));
  const field = isAtomic(binding) ? textOf(binding) : undefined;
  if (field !== undefined)
    return referenceQuery(new Reference("field", { source: { kind: "field", field } }), use);
  throw new CoppiceError(
    "XDMP-ARG",
    `cts:parse binds a tag to a reference, a function or a field's name, not to ${describeItem(binding)}`,
  );
}

function referenceQuery({ kind, wanted }: Reference, use: Use): CtsQuery {
  const { comparer, values } = use;
  const isEqual = (comparer.compare ?? "EQ") === "EQ";
  if (!isEqual && (!wanted || kind.startsWith("geospatial"))) {
    throw new CoppiceError(
      "XDMP-ARG",
      `A ${kind} reference cannot be compared with ${quote(comparer.symbol)}`,
    );
  }
  if (!wanted) return new CtsQuery(kind === "uri" ? "document" : "collection", [values]);
  const names = (Object.values(wanted.source).slice(1) as (Name | string)[]).map((name) => [
    typeof name === "string"
      ? name
      : kind.includes("json")
        ? name.local
        : new QName(name.namespace, name.local),
  ]);
  if (kind.startsWith("geospatial")) {
    const settings = [`type=${wanted.type}`, `coordinate-system=${wanted.coordinateSystem ?? "wgs84"}`];
    const regions = values.map((value) => parseRegion(value));
    return leafQuery(geospatialKind(kind as IndexKind), [...names, regions], use, settings);
  }
  if (comparer === COLON && kind === "path") return leafQuery("word", [values], use);
  if (comparer.compare === undefined && kind !== "path") {
    return leafQuery(`${kind}-${comparer === COLON ? "word" : "value"}` as KindName, [...names, values], use);
  }
  const typed = values.map((value) => castText(value, `xs:${wanted.type ?? "string"}` as "xs:string"));
  const operator = [RANGE_OPERATORS[comparer.compare ?? "EQ"]];
  const collation = wanted.collation ? [`collation=${wanted.collation}`] : [];
  return leafQuery(`${kind}-range` as KindName, [...names, operator, typed], use, collation);
}

/** Of the options in brackets, weight=N is the query's weight. */
function leafQuery(
  kind: KindName,
  parts: (readonly Atomic[])[],
  { options }: Use,
  settings: string[] = [],
): CtsQuery {
  const weight = options.find((option) => option.startsWith("weight="));
  const rest = options.filter((option) => option !== weight);
  const number =
    weight === undefined ? undefined : Number(String(castText(weight.slice("weight=".length), "xs:double")));
  return new CtsQuery(kind, [...parts, [...rest, ...settings], optionalDouble(number)]);
}
