import type { Atomic } from "../item.ts";

/** Each atomic type of XML Schema, with the type that it restricts. */
const BASE_TYPES = {
  "xs:anyAtomicType": undefined,
  "xs:untypedAtomic": "xs:anyAtomicType",
  "xs:string": "xs:anyAtomicType",
  "xs:normalizedString": "xs:string",
  "xs:token": "xs:normalizedString",
  "xs:language": "xs:token",
  "xs:NMTOKEN": "xs:token",
  "xs:Name": "xs:token",
  "xs:NCName": "xs:Name",
  "xs:ID": "xs:NCName",
  "xs:IDREF": "xs:NCName",
  "xs:ENTITY": "xs:NCName",
  // What cts:tokenize returns.
  "cts:token": "xs:string",
  "cts:word": "cts:token",
  "cts:space": "cts:token",
  "cts:punctuation": "cts:token",
  "xs:anyURI": "xs:anyAtomicType",
  "xs:boolean": "xs:anyAtomicType",
  "xs:double": "xs:anyAtomicType",
  "xs:float": "xs:anyAtomicType",
  "xs:decimal": "xs:anyAtomicType",
  "xs:integer": "xs:decimal",
  "xs:nonPositiveInteger": "xs:integer",
  "xs:negativeInteger": "xs:nonPositiveInteger",
  "xs:long": "xs:integer",
  "xs:int": "xs:long",
  "xs:short": "xs:int",
  "xs:byte": "xs:short",
  "xs:nonNegativeInteger": "xs:integer",
  "xs:positiveInteger": "xs:nonNegativeInteger",
  "xs:unsignedLong": "xs:nonNegativeInteger",
  "xs:unsignedInt": "xs:unsignedLong",
  "xs:unsignedShort": "xs:unsignedInt",
  "xs:unsignedByte": "xs:unsignedShort",
  "xs:duration": "xs:anyAtomicType",
  "xs:yearMonthDuration": "xs:duration",
  "xs:dayTimeDuration": "xs:duration",
  "xs:dateTime": "xs:anyAtomicType",
  "xs:dateTimeStamp": "xs:dateTime",
  "xs:date": "xs:anyAtomicType",
  "xs:time": "xs:anyAtomicType",
  "xs:gYearMonth": "xs:anyAtomicType",
  "xs:gYear": "xs:anyAtomicType",
  "xs:gMonthDay": "xs:anyAtomicType",
  "xs:gDay": "xs:anyAtomicType",
  "xs:gMonth": "xs:anyAtomicType",
  "xs:hexBinary": "xs:anyAtomicType",
  "xs:base64Binary": "xs:anyAtomicType",
  "xs:QName": "xs:anyAtomicType",
  "xs:NOTATION": "xs:anyAtomicType",
} as const;

/** An atomic type, or one of the two unions: xs:numeric and the empty xs:error. */
export type AtomicType = keyof typeof BASE_TYPES | "xs:numeric" | "xs:error";

const LIST_MEMBER_TYPES = {
  "xs:NMTOKENS": "xs:NMTOKEN",
  "xs:IDREFS": "xs:IDREF",
  "xs:ENTITIES": "xs:ENTITY",
} as const;

export type ListType = keyof typeof LIST_MEMBER_TYPES;

/** What element(name, type) and attribute(name, type) can name. */
export type SchemaType = AtomicType | ListType | "xs:anyType" | "xs:anySimpleType" | "xs:untyped";

const bases = new Map<string, AtomicType | undefined>(Object.entries(BASE_TYPES));

export const ATOMIC_TYPES: readonly string[] = Object.keys(BASE_TYPES).filter((type) =>
  type.startsWith("xs:"),
);

export function isAtomicType(name: string): name is AtomicType {
  return Object.hasOwn(BASE_TYPES, name) || name === "xs:numeric" || name === "xs:error";
}

export function isListType(name: string): name is ListType {
  return Object.hasOwn(LIST_MEMBER_TYPES, name);
}

export function isSchemaType(name: string): name is SchemaType {
  return (
    isAtomicType(name) || isListType(name) || ["xs:anyType", "xs:anySimpleType", "xs:untyped"].includes(name)
  );
}

export function listMemberType(type: ListType): AtomicType {
  return LIST_MEMBER_TYPES[type];
}

/** Whether every value of `type` is also one of `base`. */
export function derivesFrom(type: string, base: AtomicType): boolean {
  if (type === base || type === "xs:error" || base === "xs:anyAtomicType") return true;
  if (base === "xs:numeric" && (type === "xs:double" || type === "xs:float" || type === "xs:decimal")) {
    return true;
  }
  const parent = bases.get(type);
  return parent !== undefined && derivesFrom(parent, base);
}

/** The ancestor just below xs:anyAtomicType. */
export function primitiveOf(type: AtomicType): AtomicType {
  const parent = bases.get(type);
  return parent === undefined || parent === "xs:anyAtomicType" ? type : primitiveOf(parent);
}

/** An `AtomicType`, or the name of one of MarkLogic's types. */
export function typeOf(value: Atomic): string {
  if (typeof value === "object") return value.type;
  return typeof value === "string" ? "xs:string" : typeof value === "boolean" ? "xs:boolean" : "xs:integer";
}
