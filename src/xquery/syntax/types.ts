import type { QName } from "../../model/atomic/qname.ts";
import {
  ATOMIC_TYPES,
  type AtomicType,
  isAtomicType,
  isListType,
  type ListType,
} from "../../model/atomic/types.ts";
import type { Location } from "../../model/errors.ts";
import { markLogicTypeName } from "../../model/marklogic-values.ts";
import {
  ANY_ITEM,
  EMPTY_SEQUENCE,
  type ItemType,
  type Occurrence,
  type SequenceType,
} from "../../model/sequence-type.ts";
import { forbidVisibility, parseAnnotations } from "./annotations.ts";
import { atKindTest, KIND_TEST_NAMES, parseKindTest, schemaTypeName } from "./kind-tests.ts";
import { defaultElementNamespace, parseName } from "./names.ts";
import type { Parser } from "./parser.ts";
import { suggestion } from "../../model/suggestion.ts";
import { areaOfName, unsupportedError } from "../unsupported-areas.ts";

const OCCURRENCES: readonly Occurrence[] = ["?", "*", "+"];
const ABSTRACT_TYPES: readonly string[] = ["xs:NOTATION", "xs:anyAtomicType", "xs:anySimpleType"];

export function parseTypeDeclaration(parser: Parser): SequenceType | undefined {
  return parser.takeKeyword("as") ? parseSequenceType(parser) : undefined;
}

export function parseSequenceType(parser: Parser): SequenceType {
  if (parser.peekWord() === "empty-sequence" && parser.peekAfterWord() === "(") {
    parser.expectKeyword("empty-sequence");
    parser.expect("(");
    parser.expect(")");
    return EMPTY_SEQUENCE;
  }
  const item = parseItemType(parser);
  return { item, occurrence: OCCURRENCES.find((symbol) => parser.take(symbol)) ?? "" };
}

export function parseItemType(parser: Parser): ItemType {
  parser.descend();
  const type = parseBareItemType(parser);
  parser.depth--;
  return type;
}

/** The target of `cast as` or `castable as`. */
export function parseCastType(parser: Parser): AtomicType | ListType {
  const location = parser.location();
  const name = parseName(parser, defaultElementNamespace(parser));
  const type = constructibleType(name);
  if (type) return type;
  if (ABSTRACT_TYPES.includes(schemaTypeName(name))) {
    parser.report("XPST0080", `Nothing can be cast to the abstract type ${name}.`, location);
  } else {
    parser.report("XQST0052", unknownTypeMessage(name), location);
  }
  return "xs:string";
}

/** The type with this name, if it has a constructor function. */
export function constructibleType(name: QName): AtomicType | ListType | undefined {
  const type = schemaTypeName(name);
  return (isAtomicType(type) || isListType(type)) && !ABSTRACT_TYPES.includes(type) ? type : undefined;
}

function parseBareItemType(parser: Parser): ItemType {
  if (parser.take("(")) return closing(parser, parseItemType(parser));
  if (parser.at("%")) return parseFunctionType(parser);
  if (atKindTest(parser)) return parseKindTest(parser);
  if (parser.peekWord() === "") throw parser.expected("a type");
  if (parser.peekAfterWord() !== "(") return parseNamedType(parser);
  if (parser.peekWord() === "function") return parseFunctionType(parser);
  const word = parser.peekWord();
  if (word !== "item" && word !== "map" && word !== "array")
    throw parser.syntaxError(
      `There is no type ${word}().${suggestion(word, ["item", "map", "array", "function", "empty-sequence", ...KIND_TEST_NAMES])}`,
    );
  parser.expectKeyword(word);
  parser.expect("(");
  if (word === "item") return closing(parser, ANY_ITEM);
  if (parser.take("*")) return closing(parser, { kind: word });
  if (word === "array") return closing(parser, { kind: "array", member: parseSequenceType(parser) });
  const location = parser.location();
  const key = atomicTypeNamed(parser, parseName(parser, defaultElementNamespace(parser)), location);
  parser.expect(",");
  return closing(parser, { kind: "map", entry: { key, value: parseSequenceType(parser) } });
}

function closing(parser: Parser, type: ItemType): ItemType {
  parser.expect(")");
  return type;
}

function parseFunctionType(parser: Parser): ItemType {
  const location = parser.location();
  forbidVisibility(parser, parseAnnotations(parser), "XQST0045", location);
  parser.expectKeyword("function");
  if (parser.lookAhead(() => parser.take("(") && parser.at("*"))) {
    parser.expect("(");
    parser.expect("*");
    return closing(parser, { kind: "function" });
  }
  const parameters = parser.bracketed("(", ")", parseSequenceType);
  parser.expectKeyword("as");
  return { kind: "function", signature: { parameters, result: parseSequenceType(parser) } };
}

function parseNamedType(parser: Parser): ItemType {
  const location = parser.location();
  const name = parseName(parser, defaultElementNamespace(parser));
  const markLogicName = markLogicTypeName(name.namespace, name.local);
  if (markLogicName !== undefined) return { kind: "marklogic", name: markLogicName };
  return { kind: "atomic", name: atomicTypeNamed(parser, name, location) };
}

function atomicTypeNamed(parser: Parser, name: QName, location: Location): AtomicType {
  const type = schemaTypeName(name);
  if (isAtomicType(type)) return type;
  const meansAnyAtomic = parser.isMarkLogic && type === "xs:anySimpleType";
  if (!meansAnyAtomic) parser.report("XPST0051", unknownTypeMessage(name), location);
  return "xs:anyAtomicType";
}

function unknownTypeMessage(name: QName): string {
  const area = areaOfName(name);
  if (area) return unsupportedError("XPST0051", `The type ${name}`, area).message;
  const written = String(name);
  const hint = isAtomicType(`xs:${name.local}`)
    ? ` Did you mean xs:${name.local}?`
    : suggestion(written, ATOMIC_TYPES);
  return `There is no atomic type ${written}.${hint}`;
}
