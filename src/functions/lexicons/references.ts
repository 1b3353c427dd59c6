import { findIndexes, type WantedIndex } from "../../database/config/find-index.ts";
import {
  type IndexKind,
  indexType,
  parseReference,
  Reference,
  REFERENCE_KINDS,
} from "../../search/reference.ts";
import type { Name, Source } from "../../index/columns/definition.ts";
import type { QName } from "../../model/atomic/qname.ts";
import { CODEPOINT_COLLATION } from "../../model/collation.ts";
import { coordinateSystemName, geoSettings } from "../../model/geo/settings.ts";
import type { Item } from "../../model/item.ts";
import { requireListedOptions, settingIn } from "../../model/options.ts";
import { type Builtin, builtin } from "../../xquery/builtin.ts";
import type { CallContext } from "../../xquery/context.ts";
import { transactionOf } from "../database-access.ts";

export type NameArgument = QName | string;

/** The parameters that name each kind of source. */
export const NAME_PARAMETERS: Readonly<Record<Source["kind"], readonly string[]>> = {
  element: ["name"],
  attribute: ["parent", "name"],
  "element-child": ["parent", "name"],
  "attribute-pair": ["parent", "latitude", "longitude"],
  "element-pair": ["parent", "latitude", "longitude"],
  path: ["path"],
  field: ["field"],
};

export function nameType(kind: IndexKind): string {
  return /json|path|field/.test(kind) ? "xs:string" : "xs:QName";
}

/** The options that choose among indexes. */
export const REFERENCE_OPTION = /^(type|collation|coordinate-system|precision)=/;
const FLAGS = /^(nullable|(un)?checked)$/;
const OWN_OPTIONS = new RegExp(`${REFERENCE_OPTION.source}|${FLAGS.source}`);

/** Unless the options say "unchecked", the index must exist, and the reference takes on its type. */
export function makeReference(
  context: CallContext,
  kind: IndexKind,
  names: readonly NameArgument[],
  options: readonly string[],
): Reference {
  requireListedOptions("A reference", options, OWN_OPTIONS);
  const geoOptions = options.filter((option) => /^(coordinate-system|precision)=/.test(option));
  const wanted = {
    source: sourceNamed(REFERENCE_KINDS[kind], names),
    type: indexType(settingIn(options, "type"), kind),
    collation: settingIn(options, "collation"),
    coordinateSystem: geoOptions.length > 0 ? coordinateSystemName(geoSettings(geoOptions)) : undefined,
  };
  const reference = new Reference(kind, wanted, options.includes("nullable"));
  return options.includes("unchecked") ? reference : checked(context, reference);
}

/** Of several string indexes, the one with the default collation is meant. */
function checked(context: CallContext, reference: Reference): Reference {
  const { kind, wanted, nullable } = reference;
  if (!wanted) return reference;
  const { indexes } = transactionOf(context).snapshot;
  const preferred: WantedIndex = { ...wanted, collation: wanted.collation ?? context.collation };
  const { type, collation, coordinateSystem } =
    findIndexes(indexes, preferred).at(0) ?? reference.indexAmong(indexes);
  return new Reference(kind, { source: wanted.source, type, collation, coordinateSystem }, nullable);
}

function sourceNamed(kind: Source["kind"], names: readonly NameArgument[]): Source {
  const nameOf = (name: NameArgument): Name | string => {
    if (typeof name !== "string") return { namespace: name.namespace, local: name.local };
    return kind === "path" || kind === "field" ? name : { namespace: "", local: name };
  };
  const parts = NAME_PARAMETERS[kind].map((parameter, at) => [parameter, nameOf(names[at])]);
  return { kind, ...Object.fromEntries(parts) } as Source;
}

function constructorOf(kind: IndexKind): Builtin {
  const names = NAME_PARAMETERS[REFERENCE_KINDS[kind]];
  const parameters = names.map((name) => `$${name} as ${nameType(kind)}`);
  // A path is matched as the index spells it, so its prefixes need no bindings.
  const optional = ["$options as xs:string*", ...(kind.endsWith("path") ? ["$namespaces as map:map?"] : [])];
  return builtin({
    signature: `cts:${kind}-reference(${[...parameters, ...optional].join(", ")}) as cts:reference`,
    optional: optional.length,
    effects: ["reads-database"],
    doc: `Names the ${kind.replaceAll("-", " ").replace("json", "JSON")} index, which must exist unless the options say "unchecked".`,
    run: (context, ...args: unknown[]) =>
      makeReference(
        context,
        kind,
        args.slice(0, names.length) as NameArgument[],
        (args.at(names.length) ?? []) as string[],
      ),
  });
}

function accessor(
  name: string,
  what: string,
  read: (wanted: Partial<WantedIndex>) => string | undefined,
): Builtin {
  return builtin({
    signature: `cts:reference-${name}($reference as cts:reference) as xs:string`,
    effects: [],
    doc: `Returns the ${what} of a reference, or "" if it has none.`,
    run: (_, { wanted }: Reference) =>
      read(wanted ?? { type: "string", collation: CODEPOINT_COLLATION.uri }) ?? "",
  });
}

export const referenceFunctions: readonly Builtin[] = [
  ...(Object.keys(REFERENCE_KINDS) as IndexKind[]).map(constructorOf),
  builtin({
    signature: "cts:uri-reference() as cts:reference",
    effects: [],
    doc: "Names the lexicon of URIs, which needs no index.",
    run: () => new Reference("uri"),
  }),
  builtin({
    signature: "cts:collection-reference($options as xs:string*) as cts:reference",
    optional: 1,
    effects: [],
    doc: "Names the lexicon of collections, which needs no index.",
    run(_, options: readonly string[] = []) {
      requireListedOptions("cts:collection-reference", options, FLAGS);
      return new Reference("collection", undefined, options.includes("nullable"));
    },
  }),
  builtin({
    signature: "cts:reference-parse($form as item()) as cts:reference",
    effects: ["reads-database"],
    doc: "Reads the XML or JSON form of a reference.",
    run: (context, form: Item) => checked(context, parseReference(form)),
  }),
  accessor("scalar-type", "type", ({ type }) => type),
  accessor("collation", "collation", ({ collation }) => collation),
  accessor("coordinate-system", "coordinate system", ({ coordinateSystem }) => coordinateSystem),
  builtin({
    signature: "cts:reference-nullable($reference as cts:reference) as xs:boolean",
    effects: [],
    doc: "Says whether a tuple may lack the reference's value.",
    run: (_, { nullable }: Reference) => nullable,
  }),
];
