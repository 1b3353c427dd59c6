// The JSON form of a query: {"wordQuery": {"text": ["cat"]}}.
import { Double, numericOf } from "../atomic/numbers.ts";
import { QName } from "../atomic/qname.ts";
import { typeOf } from "../atomic/types.ts";
import { stringOf } from "../atomize.ts";
import { castText } from "../cast.ts";
import { parseRegion } from "../geo/parse.ts";
import type { Atomic, Item } from "../item.ts";
import { JsonArray, JsonObject, MarkLogicValue, membersOf, MutableMap } from "../marklogic-values.ts";
import { camelCase } from "../name-case.ts";
import { KIND_NAMES, type KindName, type Part, QUERY_KINDS } from "./kinds.ts";
import { CtsQuery } from "./query.ts";
import { notAQuery, referenceFrom, type ReferenceReader, schemaType } from "./xml.ts";

function jsonName(kind: KindName): string {
  return camelCase(`${kind}-query`);
}

export function queryToJson(query: CtsQuery): JsonObject {
  const entries = query.parts.flatMap((part): [string, Item][] => {
    const values = query.shown(part).map((value) => valueToJson(part, value));
    if (part.occurrence !== "*")
      return part.role === "weight" && query.number("weight") === 1 ? [] : [[part.json, values[0]]];
    const isImplied = values.length === 0 && part.absent?.length !== 1;
    return isImplied ? [] : [[part.json, JsonArray.of(values)]];
  });
  return JsonObject.of({ [jsonName(query.kind)]: JsonObject.of(Object.fromEntries(entries)) });
}

function valueToJson({ type }: Part, value: Atomic): Item {
  if (type === "region") return String(value);
  if (value instanceof MarkLogicValue) return value.toJson?.() ?? String(value);
  if (value instanceof QName) return value.clarkName;
  const isNative = typeof value !== "bigint" && (typeof value !== "object" || isPlainNumber(value));
  if (type !== "value" || isNative) return value;
  return JsonObject.of({ type: typeOf(value).slice("xs:".length), val: String(value) });
}

function isPlainNumber(value: Atomic): boolean {
  return value instanceof Double ? Number.isFinite(value.value) : typeOf(value) === "xs:decimal";
}

export function queryFromJson(json: Item, readReference?: ReferenceReader): CtsQuery {
  if (json instanceof CtsQuery) return json;
  const [[name, [body]] = ["", []], ...others] = json instanceof MutableMap ? json.entries : [];
  const kind = KIND_NAMES.find((candidate) => jsonName(candidate) === name);
  if (kind === undefined || others.length > 0 || !(body instanceof MutableMap)) {
    throw notAQuery(`The JSON form of a query is an object with one key such as "wordQuery", not "${name}"`);
  }
  const { parts } = QUERY_KINDS[kind];
  const unknown = [...body.entries.keys()].find((key) => !parts.some((part) => part.json === key));
  if (unknown !== undefined) throw notAQuery(`A ${name} cannot have the key "${unknown}"`);
  const given = parts.map((part) => {
    const value = body.entries.get(part.json);
    return value && value.flatMap(membersOf).map((member) => valueFromJson(part, member, readReference));
  });
  return new CtsQuery(kind, given);
}

function valueFromJson({ type }: Part, json: Item, readReference?: ReferenceReader): Atomic {
  const entry = (key: string): string => (json as MutableMap).entries.get(key)?.map(stringOf).join() ?? "";
  switch (type) {
    case "query":
      return queryFromJson(json, readReference);
    case "reference":
      return referenceFrom(json, readReference);
    case "QName":
      return QName.fromClarkName(stringOf(json));
    case "double":
      return castText(stringOf(json), "xs:double");
    case "region":
      return parseRegion(stringOf(json));
    case "value":
      if (json instanceof MutableMap) return castText(entry("val"), schemaType(entry("type")));
      return typeof json === "boolean" ? json : (numericOf(json) ?? stringOf(json));
    default:
      return stringOf(json);
  }
}
