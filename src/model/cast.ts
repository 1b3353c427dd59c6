// Casting returns undefined on failure, which is all that `castable` needs. `fail` then finds the reason.
import { Binary, parseBinary } from "./atomic/binary.ts";
import { DATE_TIME_FIELDS, type DateTime, isDateTimeType } from "./atomic/date-time.ts";
import { Decimal } from "./atomic/decimal.ts";
import { Duration, type DurationType, isDurationSyntax, parseDuration } from "./atomic/duration.ts";
import { isIntegerSubtype, restrictInteger, restrictString } from "./atomic/facets.ts";
import {
  collapseWhitespace,
  parseDecimal,
  parseDouble,
  parseInteger,
  splitQName,
  trimWhitespace,
} from "./atomic/lexical.ts";
import {
  Double,
  Float,
  type Integer,
  integerOf,
  isFloating,
  isZeroOrNaN,
  type Numeric,
  numericOf,
  toDecimal,
  toNumber,
  truncateToInteger,
} from "./atomic/numbers.ts";
import { parseDateTime } from "./atomic/parse-date-time.ts";
import { parseQName, type PrefixResolver } from "./atomic/qname.ts";
import { AnyUri, UntypedAtomic } from "./atomic/strings.ts";
import { type AtomicType, derivesFrom, listMemberType, type ListType, typeOf } from "./atomic/types.ts";
import { CoppiceError } from "./errors.ts";
import type { Atomic } from "./item.ts";
import { quote } from "./types/describe.ts";

const BOOLEANS = new Map([
  ["true", true],
  ["1", true],
  ["false", false],
  ["0", false],
]);

export function cast(value: Atomic, type: AtomicType, resolve?: PrefixResolver): Atomic {
  return tryCast(value, type, resolve) ?? fail(value, type);
}

export function castText(text: string, type: AtomicType, resolve?: PrefixResolver): Atomic {
  return parse(text, type, resolve) ?? fail(text, type);
}

export function textToDouble(text: string): number {
  return parseDouble(text) ?? fail(text, "xs:double");
}

export function castToDouble(value: Atomic): number {
  return tryCastToDouble(value) ?? fail(value, "xs:double");
}

/** fn:number. */
export function numberOrNaN(value: Atomic): number {
  return tryCastToDouble(value) ?? NaN;
}

export function castToList(value: Atomic, type: ListType): Atomic[] {
  const members = tryCastToList(value, type);
  if (members !== undefined) return members;
  const code = sourceText(value) === undefined ? "XPTY0004" : "FORG0001";
  throw new CoppiceError(code, `Cannot cast ${quote(String(value))} to ${type}`);
}

export function tryCastToList(value: Atomic, type: ListType): Atomic[] | undefined {
  const text = sourceText(value);
  if (text === undefined) return undefined;
  const members = collapseWhitespace(text)
    .split(" ")
    .map((token) => parse(token, listMemberType(type)));
  return members.every((member) => member !== undefined) ? members : undefined;
}

export function tryCast(value: Atomic, type: AtomicType, resolve?: PrefixResolver): Atomic | undefined {
  if (type === "xs:string") return String(value);
  const text = sourceText(value);
  if (text !== undefined) return parse(text, type, resolve);
  const number = typeof value === "boolean" ? Number(value) : numericOf(value);
  if (type === "xs:numeric" && number !== undefined)
    return typeof value === "boolean" ? fromNumber(number, "xs:double") : value;
  const result = number === undefined ? fromOther(value, type) : fromNumber(number, type);
  return result ?? (acceptsAnyValue(type) ? parse(String(value), type) : undefined);
}

function acceptsAnyValue(type: AtomicType): boolean {
  return type === "xs:untypedAtomic" || derivesFrom(type, "xs:string");
}

/** The text of a value that is cast by parsing it. */
function sourceText(value: Atomic): string | undefined {
  if (typeof value !== "object") return typeof value === "string" ? value : undefined;
  return value.family === "untypedAtomic" || value.family === "string" ? value.value : undefined;
}

function tryCastToDouble(value: Atomic): number | undefined {
  const number = typeof value === "boolean" ? Number(value) : numericOf(value);
  if (number !== undefined) return toNumber(number);
  const text = sourceText(value);
  return text === undefined ? undefined : parseDouble(text);
}

function parse(text: string, type: AtomicType, resolve?: PrefixResolver): Atomic | undefined {
  switch (type) {
    case "xs:string":
      return text;
    case "xs:untypedAtomic":
      return new UntypedAtomic(text);
    case "xs:double":
    case "xs:numeric":
    case "xs:float": {
      const number = parseDouble(text);
      return number === undefined ? undefined : type === "xs:float" ? new Float(number) : new Double(number);
    }
    case "xs:integer":
      return parseInteger(text);
    case "xs:decimal":
      return parseDecimal(text);
    case "xs:boolean":
      return BOOLEANS.get(trimWhitespace(text));
    case "xs:anyURI":
      return new AnyUri(collapseWhitespace(text));
    case "xs:QName":
      return parseQName(trimWhitespace(text), resolve);
    case "xs:hexBinary":
    case "xs:base64Binary":
      return parseBinary(type, trimWhitespace(text));
  }
  if (isDateTimeType(type)) return parseDateTime(type, trimWhitespace(text));
  if (isDurationType(type)) return parseDuration(type, trimWhitespace(text));
  if (!isIntegerSubtype(type)) return restrictString(text, type);
  const integer = parseInteger(text);
  return integer === undefined ? undefined : restrictInteger(integer, type);
}

function fromNumber(value: Numeric, type: AtomicType): Atomic | undefined {
  if (type === "xs:double") return new Double(toNumber(value));
  if (type === "xs:float") return new Float(toNumber(value));
  if (type === "xs:boolean") return !isZeroOrNaN(value);
  if (isFloating(value) && !Number.isFinite(value.value)) return undefined;
  if (type === "xs:integer") return truncate(value);
  if (type === "xs:decimal") return toDecimal(value);
  return isIntegerSubtype(type) ? restrictInteger(truncate(value), type) : undefined;
}

function truncate(value: Numeric): Integer {
  if (typeof value !== "object") return value;
  if (value instanceof Decimal) return integerOf(value.rounded(0, "truncate").unscaled);
  return truncateToInteger(value.value);
}

function fromOther(value: Atomic, type: AtomicType): Atomic | undefined {
  if (typeof value !== "object" || value.type === type) return value;
  if (value.family === "dateTime") return fromDateTime(value, type);
  if (value.family === "duration" && isDurationType(type)) {
    return new Duration(type, value.months, value.nanoseconds);
  }
  const isBinary = type === "xs:hexBinary" || type === "xs:base64Binary";
  return value.family === "binary" && isBinary ? new Binary(type, value.bytes) : undefined;
}

function fromDateTime(value: DateTime, type: AtomicType): DateTime | undefined {
  const has = DATE_TIME_FIELDS[value.type];
  if (!isDateTimeType(type) || !has.year || !has.day) return undefined;
  if (type === "xs:time" && !has.time) return undefined;
  return type === "xs:dateTimeStamp" && value.timezone === undefined ? undefined : value.as(type);
}

function isDurationType(type: AtomicType): type is DurationType {
  return type === "xs:duration" || type === "xs:dayTimeDuration" || type === "xs:yearMonthDuration";
}

function fail(value: Atomic, type: AtomicType): never {
  const text = sourceText(value);
  const [code, reason] = text === undefined ? valueFault(value, type) : textFault(trimWhitespace(text), type);
  const source = text === undefined ? `the ${typeOf(value)} ` : "";
  throw new CoppiceError(
    code,
    `Cannot cast ${source}${quote(String(value))} to ${type}${reason && `: ${reason}`}`,
    {
      markLogicCode: "XDMP-CAST",
    },
  );
}

function textFault(text: string, type: AtomicType): [code: string, reason: string] {
  if (type === "xs:QName" && splitQName(text)) return ["FONS0004", "its prefix is not declared"];
  if (isDurationType(type) && isDurationSyntax(type, text)) return ["FODT0002", "it is too long"];
  if (isDateTimeType(type) && parseDateTime(type, text.replace(/^-?[1-9]\d{8,}/, "2000"))) {
    return ["FODT0001", "its year is out of range"];
  }
  return ["FORG0001", ""];
}

function valueFault(value: Atomic, type: AtomicType): [code: string, reason: string] {
  if (acceptsAnyValue(type)) return ["FORG0001", ""];
  if ((typeof value === "boolean" || numericOf(value) !== undefined) && derivesFrom(type, "xs:decimal")) {
    const isFinite = !isFloating(value) || Number.isFinite(value.value);
    return isFinite ? ["FORG0001", "it is out of range"] : ["FOCA0002", "it is not finite"];
  }
  if (type === "xs:dateTimeStamp" && fromOther(value, "xs:dateTime"))
    return ["FORG0001", "it has no timezone"];
  return ["XPTY0004", "no value of its type can be"];
}
