import { XArray } from "../../../model/array.ts";
import { Double } from "../../../model/atomic/numbers.ts";
import { CoppiceError } from "../../../model/errors.ts";
import { EMPTY, type Item } from "../../../model/item.ts";
import { XMap } from "../../../model/map.ts";
import { FN_NAMESPACE } from "../../../model/namespaces.ts";
import type { TreeBuilder } from "../../../model/nodes/builder.ts";
import { ATTRIBUTE, DOCUMENT, ELEMENT } from "../../../model/nodes/kinds.ts";
import { nameId } from "../../../model/nodes/names.ts";
import type { XNode } from "../../../model/nodes/node.ts";
import { quote } from "../../../model/types/describe.ts";
import { builtin } from "../../../xquery/builtin.ts";
import { buildNode, withBaseUri } from "../../build-node.ts";
import { booleanOption, choiceOption } from "../../options.ts";
import { readText } from "../../resources.ts";
import { type StringRules, stringRules } from "./escapes.ts";
import { xmlToJson } from "./from-xml.ts";
import { type JsonValue, parseJsonSyntax } from "./syntax.ts";

type Duplicates = "use-first" | "use-last" | "reject" | "retain";
type Entry = readonly [key: string, value: JsonValue];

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
      uri === undefined ? undefined : parseJson(readText(context, uri), options),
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

function resolveKeys(written: readonly Entry[], { convert, duplicates }: Rules): Iterable<Entry> {
  const entries = written.map(([key, value]): Entry => [convert(key), value]);
  if (duplicates === "retain") return entries;
  const unique = new Map<string, JsonValue>();
  for (const [key, value] of entries) {
    if (!unique.has(key) || duplicates === "use-last") unique.set(key, value);
    else if (duplicates === "reject") throw new CoppiceError("FOJS0003", `The key ${quote(key)} is repeated`);
  }
  return unique;
}

function parseJson(json: string, options: XMap | undefined): Item | undefined {
  const rules = rulesOf(options, ["use-first", "use-last", "reject"]);
  return itemsOf(parseJsonSyntax(json), rules).at(0);
}

function itemsOf(value: JsonValue, rules: Rules): readonly Item[] {
  switch (value.kind) {
    case "map":
      return [
        XMap.from(
          Array.from(resolveKeys(value.entries, rules), ([key, inner]) => [key, itemsOf(inner, rules)]),
        ),
      ];
    case "array":
      return [new XArray(value.members.map((member) => itemsOf(member, rules)))];
    case "string":
      return [rules.convert(value.text)];
    case "number":
      return [new Double(Number(value.text))];
    case "boolean":
      return [value.text === "true"];
    case "null":
      return EMPTY;
  }
}

function jsonToXml(json: string, options: XMap | undefined): XNode {
  if (booleanOption(options, "validate")) {
    throw new CoppiceError(
      "FOJS0004",
      'The option "validate" is not supported: there is no schema validator',
    );
  }
  const rules = rulesOf(options, ["retain", "use-first", "reject"]);
  return buildNode((builder) => {
    builder.open(DOCUMENT);
    appendElement(builder, parseJsonSyntax(json), rules);
    builder.close();
  });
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
    for (const [name, inner] of resolveKeys(value.entries, rules)) appendElement(builder, inner, rules, name);
  } else if (value.kind === "array") {
    for (const member of value.members) appendElement(builder, member, rules);
  } else if (value.kind !== "null") {
    const text = rules.convert(value.text);
    markIfEscaped("escaped", text);
    builder.text(text);
  }
  builder.close();
}
