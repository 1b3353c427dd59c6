// The restrictions that make the subtypes of xs:integer and xs:string.
import { collapseWhitespace, isName, isNCName, isNmtoken } from "./lexical.ts";
import { DerivedInteger, type Integer } from "./numbers.ts";
import { DerivedString } from "./strings.ts";
import type { AtomicType } from "./types.ts";

const INTEGER_RANGES: Partial<Record<AtomicType, readonly [min: Integer, max: Integer]>> = {
  "xs:nonPositiveInteger": [-Infinity, 0],
  "xs:negativeInteger": [-Infinity, -1],
  "xs:long": [-(2n ** 63n), 2n ** 63n - 1n],
  "xs:int": [-(2 ** 31), 2 ** 31 - 1],
  "xs:short": [-32768, 32767],
  "xs:byte": [-128, 127],
  "xs:nonNegativeInteger": [0, Infinity],
  "xs:positiveInteger": [1, Infinity],
  "xs:unsignedLong": [0, 2n ** 64n - 1n],
  "xs:unsignedInt": [0, 2 ** 32 - 1],
  "xs:unsignedShort": [0, 65535],
  "xs:unsignedByte": [0, 255],
};

const TOKEN_TESTS: Partial<Record<AtomicType, (text: string) => boolean>> = {
  "xs:token": () => true,
  "xs:language": (text) => /^[a-zA-Z]{1,8}(?:-[a-zA-Z0-9]{1,8})*$/.test(text),
  "xs:NMTOKEN": isNmtoken,
  "xs:Name": isName,
  "xs:NCName": isNCName,
  "xs:ID": isNCName,
  "xs:IDREF": isNCName,
  "xs:ENTITY": isNCName,
};

export function isIntegerSubtype(type: AtomicType): boolean {
  return INTEGER_RANGES[type] !== undefined;
}

export function restrictInteger(value: Integer, type: AtomicType): DerivedInteger | undefined {
  const range = INTEGER_RANGES[type];
  return range && value >= range[0] && value <= range[1] ? new DerivedInteger(type, value) : undefined;
}

export function restrictString(text: string, type: AtomicType): DerivedString | undefined {
  if (type.startsWith("cts:")) return new DerivedString(type, text);
  if (type === "xs:normalizedString") return new DerivedString(type, text.replace(/[\t\r\n]/g, " "));
  const token = collapseWhitespace(text);
  return TOKEN_TESTS[type]?.(token) ? new DerivedString(type, token) : undefined;
}
