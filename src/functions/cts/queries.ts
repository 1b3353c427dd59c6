// The constructor and the accessors of each kind of query.
import { parseReference } from "../../search/reference.ts";
import { Double } from "../../model/atomic/numbers.ts";
import { typedValue } from "../../model/atomize.ts";
import { queryFromJson } from "../../model/cts/json.ts";
import { KIND_NAMES, type KindName, type Part, type PartType, QUERY_KINDS } from "../../model/cts/kinds.ts";
import { CtsQuery } from "../../model/cts/query.ts";
import { notAQuery, queryFromXml } from "../../model/cts/xml.ts";
import type { Atomic } from "../../model/item.ts";
import { ELEMENT, OBJECT } from "../../model/nodes/kinds.ts";
import { contentRow, XNode } from "../../model/nodes/node.ts";
import { type Builtin, builtin } from "../../xquery/builtin.ts";

const TYPES: Record<PartType, string> = {
  query: "cts:query",
  QName: "xs:QName",
  string: "xs:string",
  text: "xs:string",
  value: "xs:anyAtomicType",
  region: "cts:region",
  reference: "cts:reference",
  double: "xs:double",
};

/** Older names of constructors, and accessors under a second name. */
const ALIASES = [
  ["cts:properties-query(", "cts:properties-fragment-query("],
  ["cts:properties-query-query(", "cts:properties-fragment-query-query("],
  ["cts:json-property-value-query-text(", "cts:json-property-value-query-value("],
];

const rows = KIND_NAMES.flatMap((kind) => [
  constructorOf(kind),
  ...QUERY_KINDS[kind].parts.map((part) => accessorOf(kind, part)),
]);

export const queryFunctions = [
  ...rows,
  ...ALIASES.flatMap(([alias, name]) =>
    rows
      .filter(({ signature }) => signature.startsWith(name))
      .map((row) => ({ ...row, signature: row.signature.replace(name, alias) })),
  ),
  builtin({
    signature: "cts:uri($value as xs:string?) as xs:string?",
    javascript: false,
    effects: [],
    doc: "Returns its argument. In MarkLogic it constructs the type of the URIs in a query.",
    run: (_, uri?: string) => uri,
  }),
  builtin({
    signature: "cts:query($query as node()) as cts:query",
    effects: [],
    doc: "Reads a query from its XML or JSON form.",
    run: (_, form: XNode) => readQuery(form),
  }),
];

export function readQuery({ table, row }: XNode): CtsQuery {
  const content = new XNode(table, contentRow(table, row));
  if (content.kind === ELEMENT) return queryFromXml(content, parseReference);
  if (content.kind === OBJECT) return queryFromJson(typedValue(table, row) ?? "", parseReference);
  throw notAQuery("cts:query takes an element or a JSON object");
}

function constructorOf(kind: KindName): Builtin {
  const { parts, matches } = QUERY_KINDS[kind];
  const parameters = parts.map(({ name, type, occurrence }) => `$${name} as ${TYPES[type]}${occurrence}`);
  return builtin({
    signature: `cts:${kind}-query(${parameters.join(", ")}) as cts:${kind}-query`,
    optional: parts.filter(({ absent }) => absent).length,
    effects: [],
    doc: `Returns a query that matches ${matches}.`,
    run: (_, ...args: (Atomic | readonly Atomic[] | undefined)[]) => new CtsQuery(kind, args.map(asValues)),
  });
}

function asValues(argument: Atomic | readonly Atomic[] | undefined): readonly Atomic[] | undefined {
  if (argument === undefined || Array.isArray(argument)) return argument;
  return [typeof argument === "number" ? new Double(argument) : (argument as Atomic)];
}

function accessorOf(kind: KindName, part: Part): Builtin {
  const { name, type, occurrence } = part;
  const result = TYPES[type] + (occurrence === "*" ? "*" : "");
  return builtin({
    signature: `cts:${kind}-query-${name}($query as cts:${kind}-query) as ${result}`,
    effects: [],
    doc: `Returns the ${name} argument that the query was made with.`,
    run: (_, query: CtsQuery) => {
      const values = query.shown(part);
      return occurrence === "*" ? values : values[0] instanceof Double ? values[0].value : values[0];
    },
  });
}
