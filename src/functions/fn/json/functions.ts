import { XArray } from "../../../model/array.ts";
import { Double } from "../../../model/atomic/numbers.ts";
import { CoppiceError } from "../../../model/errors.ts";
import type { Item } from "../../../model/item.ts";
import { ListedMap, MAX_LISTED, XMap } from "../../../model/map.ts";
import { FN_NAMESPACE } from "../../../model/namespaces.ts";
import { buildDocumentNode, withBaseUri } from "../../../model/nodes/build.ts";
import type { TreeBuilder } from "../../../model/nodes/builder.ts";
import { ATTRIBUTE, ELEMENT } from "../../../model/nodes/kinds.ts";
import { nameId } from "../../../model/nodes/names.ts";
import type { XNode } from "../../../model/nodes/node.ts";
import { quote } from "../../../model/types/describe.ts";
import { builtin } from "../../../xquery/builtin.ts";
import { booleanOption, choiceOption } from "../../options.ts";
import { readText } from "../../resources.ts";
import { type StringRules, stringRules } from "./escapes.ts";
import { xmlToJson } from "./from-xml.ts";
import { type JsonMaker, parseJsonSyntax } from "./syntax.ts";

type Duplicates = "use-first" | "use-last" | "reject" | "retain";

type JsonValue =
  | { readonly kind: "map"; readonly keys: readonly string[]; readonly values: readonly JsonValue[] }
  | { readonly kind: "array"; readonly members: readonly JsonValue[] }
  | { readonly kind: "string" | "number" | "boolean" | "null"; readonly text: string };

interface Rules extends StringRules {
  readonly duplicates: Duplicates;
}

export const w3cJsonFunctions = [
  builtin({
    signature: "fn:parse-json($json as xs:string?, $options as map(*)) as item()?",
    optional: 1,
    effects: [],
    doc: "Parses JSON into W3C maps, arrays, strings, doubles and booleans. Options: duplicates, escape, fallback.",
    run: (_, json?: string, options?: XMap) => (json === undefined ? undefined : parseJson(json, options)),
  }),
  builtin({
    signature: "fn:json-doc($uri as xs:string?, $options as map(*)) as item()?",
    optional: 1,
    effects: ["reads-database"],
    doc: "Reads a resource as fn:unparsed-text does, and parses it as fn:parse-json does.",
    run: (context, uri?: string, options?: XMap) =>
      uri === undefined ? undefined : parseJson(readText(context, uri, undefined, "FOUT1200"), options),
  }),
  builtin({
    signature: "fn:json-to-xml($json as xs:string?, $options as map(*)) as document-node()?",
    optional: 1,
    effects: ["non-deterministic"],
    doc: "Parses JSON into map, array, string, number, boolean and null elements.",
    run: (context, json?: string, options?: XMap) =>
      json === undefined ? undefined : withBaseUri(jsonToXml(json, options), context.baseUri),
  }),
  builtin({
    signature: "fn:xml-to-json($node as node()?, $options as map(*)) as xs:string?",
    optional: 1,
    effects: [],
    doc: "Writes the elements that fn:json-to-xml makes as JSON.",
    run: (_, node?: XNode, options?: XMap) => node && xmlToJson(node, booleanOption(options, "indent")),
  }),
];

function rulesOf(options: XMap | undefined, policies: readonly Duplicates[]): Rules {
  // "liberal" only permits extensions of JSON, and there are none; but it must be a boolean.
  booleanOption(options, "liberal");
  return { ...stringRules(options), duplicates: choiceOption(options, "duplicates", policies, "FOJS0005") };
}

/** Takes out, in place, the entries whose keys are repeated. */
function resolveKeys<Value>(keys: string[], values: Value[], duplicates: Duplicates): void {
  if (
    duplicates === "retain" ||
    (keys.length <= MAX_LISTED && keys.every((key, at) => keys.indexOf(key) === at))
  )
    return;
  const unique = new Map<string, Value>();
  keys.forEach((key, index) => {
    if (!unique.has(key) || duplicates === "use-last") unique.set(key, values[index]);
    else if (duplicates === "reject") throw new CoppiceError("FOJS0003", `The key ${quote(key)} is repeated`);
  });
  keys.length = values.length = 0;
  for (const [key, value] of unique) {
    keys.push(key);
    values.push(value);
  }
}

function parseJson(json: string, options: XMap | undefined): Item | undefined {
  const { convert, duplicates } = rulesOf(options, ["use-first", "use-last", "reject"]);
  // Records of one shape share their list of keys.
  const shapes = new Map<string, readonly string[]>();
  return parseJsonSyntax<Item | undefined>(json, {
    convert,
    map(keys, values) {
      const shape = shapes.get(keys[0]);
      if (shape?.length === keys.length && shape.every((key, at) => key === keys[at]))
        return new ListedMap(shape, values.slice());
      resolveKeys(keys, values, duplicates);
      if (keys.length > MAX_LISTED) return XMap.from(keys.map((key, index) => [key, values[index]]));
      shapes.set(keys[0], keys);
      return new ListedMap(keys, values);
    },
    array: (members) => new XArray(members),
    scalar(kind, text) {
      if (kind === "number") return new Double(Number(text));
      return kind === "string" ? text : kind === "null" ? undefined : text === "true";
    },
  });
}

function treeMaker({ convert, duplicates }: Rules): JsonMaker<JsonValue> {
  return {
    convert,
    map(keys, values) {
      resolveKeys(keys, values, duplicates);
      return { kind: "map", keys, values };
    },
    array: (members) => ({ kind: "array", members }),
    scalar: (kind, text) => ({ kind, text }),
  };
}

function jsonToXml(json: string, options: XMap | undefined): XNode {
  if (booleanOption(options, "validate")) {
    throw new CoppiceError(
      "FOJS0004",
      'The option "validate" is not supported: there is no schema validator',
    );
  }
  const rules = rulesOf(options, ["retain", "use-first", "reject"]);
  return buildDocumentNode((builder) =>
    appendElement(builder, parseJsonSyntax(json, treeMaker(rules)), rules),
  );
}

function appendElement(builder: TreeBuilder, value: JsonValue, rules: Rules, key?: string): void {
  const markIfEscaped = (attribute: string, text: string): void => {
    if (rules.escape && text.includes("\\")) builder.leaf(ATTRIBUTE, nameId("", attribute), "true");
  };
  builder.open(ELEMENT, nameId(FN_NAMESPACE, value.kind));
  if (key !== undefined) {
    builder.leaf(ATTRIBUTE, nameId("", "key"), key);
    markIfEscaped("escaped-key", key);
  }
  if (value.kind === "map") {
    value.keys.forEach((name, index) => appendElement(builder, value.values[index], rules, name));
  } else if (value.kind === "array") {
    for (const member of value.members) appendElement(builder, member, rules);
  } else if (value.kind !== "null") {
    markIfEscaped("escaped", value.text);
    builder.text(value.text);
  }
  builder.close();
}
