// The runs of characters in XML: text, attribute values, references, comments, CDATA sections and instructions.
import type * as HtmlEntities from "character-entities-html4";
import { createRequire } from "node:module";
import { isXmlSpace } from "../../model/characters.ts";
import { COMMENT, PROCESSING_INSTRUCTION } from "../../model/nodes/kinds.ts";
import { AMPERSAND, byteSet, CLOSE_BRACKET, LESS_THAN } from "../ascii.ts";
import { isXmlCharacter, NAME_BYTE, plainBytesExcept } from "./characters.ts";
import type { Dtd } from "./dtd.ts";
import type { Scanner } from "./scanner.ts";

const PLAIN_IN_TEXT = plainBytesExcept("<&]");
const PLAIN_IN_ATTRIBUTE = plainBytesExcept("<&\"'\t\n");
const PLAIN_IN_MARKUP = plainBytesExcept("-?]");
const DECIMAL_DIGIT = byteSet(/\d/);
const HEX_DIGIT = byteSet(/[\da-f]/i);

const MAX_REPAIRED_REFERENCE = 100;

export const PREDEFINED_ENTITIES = new Map([
  ["lt", "<"],
  ["gt", ">"],
  ["amp", "&"],
  ["quot", '"'],
  ["apos", "'"],
]);

/** Appends text to the last row, up to a tag or the end of the input. `depth` elements are open. */
export function copyText(scanner: Scanner, dtd: Dtd, depth: number): void {
  for (;;) {
    const byte = scanner.copyCharacters(PLAIN_IN_TEXT);
    if (byte === LESS_THAN || scanner.atEnd()) return;
    if (byte === AMPERSAND) {
      expandReference(scanner, dtd, depth);
    } else if (byte === CLOSE_BRACKET && scanner.lookingAt("]]>")) {
      throw scanner.error("XDMP-DOCBADCHAR", 'Text cannot contain "]]>"; write "]]&gt;"');
    } else {
      scanner.copyNext();
    }
  }
}

/** Appends a quoted value to the last row, normalized as for an attribute of type CDATA. */
export function copyAttributeValue(scanner: Scanner, dtd: Dtd): void {
  const quote = scanner.openQuote("XDMP-DOCSTARTTAGCHAR");
  if (scanner.copyRun(PLAIN_IN_ATTRIBUTE, scanner.builder.table) !== quote)
    copyRestOfValue(scanner, dtd, quote);
  scanner.position++;
}

function copyRestOfValue(scanner: Scanner, dtd: Dtd, quote: number): void {
  const entityDepth = scanner.suspended.length;
  for (;;) {
    const byte = scanner.copyCharacters(PLAIN_IN_ATTRIBUTE);
    const inEntity = scanner.suspended.length > entityDepth;
    if (byte === quote && !inEntity) return;
    if (byte === AMPERSAND) {
      expandReference(scanner, dtd, 0);
    } else if (isXmlSpace(byte)) {
      if (scanner.inEntity() || !scanner.accept("\r\n")) scanner.position++;
      scanner.builder.appendText(" ");
    } else if (scanner.atEnd() && inEntity) {
      scanner.leaveEntity(0);
    } else if (scanner.atEnd() || byte === LESS_THAN) {
      throw scanner.expected("XDMP-DOCSTARTTAGCHAR", "the attribute's closing quote");
    } else {
      scanner.copyNext();
    }
  }
}

/** At "&": appends the character, or enters the entity. */
function expandReference(scanner: Scanner, dtd: Dtd, depth: number): void {
  if (scanner.lookingAt("&#")) return copyCharacterReference(scanner);
  if (scanner.source.repair && repairReference(scanner, dtd)) return;
  const start = scanner.position;
  const name = readEntityName(scanner);
  const character = PREDEFINED_ENTITIES.get(name);
  if (character !== undefined) return scanner.builder.appendText(character);
  const entity = dtd.entities.get(name);
  if (entity !== undefined) return scanner.enterEntity(entity, depth);
  if (dtd.toleratesUndeclaredEntities) return scanner.builder.appendText(`&${name};`);
  const hint = dtd.hasExternalSubset ? " in the document, and an external DTD is never read" : "";
  throw scanner.error("XDMP-DOCENTITYREF", `The entity &${name}; is not declared${hint}`, start);
}

let htmlEntities: typeof HtmlEntities | undefined;

/** An entity that is not declared is taken for one of HTML's, and any other "&" for text. */
function repairReference(scanner: Scanner, dtd: Dtd): boolean {
  const ahead = scanner.bytes.toString(
    "utf8",
    scanner.position,
    Math.min(scanner.end, scanner.position + MAX_REPAIRED_REFERENCE),
  );
  const name = /^&([^\s&;<]+);/.exec(ahead)?.[1] ?? "";
  if (PREDEFINED_ENTITIES.has(name) || dtd.entities.has(name)) return false;
  htmlEntities ??= createRequire(import.meta.url)("character-entities-html4") as typeof HtmlEntities;
  const { characterEntitiesHtml4 } = htmlEntities;
  const isHtml = Object.hasOwn(characterEntitiesHtml4, name);
  scanner.position += isHtml ? name.length + 2 : 1;
  scanner.builder.appendText(isHtml ? characterEntitiesHtml4[name] : "&");
  return true;
}

/** At "&" or "%": reads the reference. */
export function readEntityName(scanner: Scanner): string {
  const start = scanner.position++;
  const next = scanner.peek();
  if (NAME_BYTE[next] === 1 || next > 0x7f) {
    const name = scanner.nameWithoutColon("XDMP-DOCENTITYREF");
    if (scanner.accept(";")) return name.text;
  }
  throw scanner.error(
    "XDMP-DOCENTITYREF",
    'An entity reference needs a name and ";". Write "&" itself as "&amp;"',
    start,
  );
}

/** At "&#". */
export function copyCharacterReference(scanner: Scanner): void {
  const start = scanner.position;
  scanner.position += 2;
  const isHex = scanner.accept("x");
  const first = scanner.position;
  while ((isHex ? HEX_DIGIT : DECIMAL_DIGIT)[scanner.peek()] === 1) scanner.position++;
  const codePoint = Number.parseInt(
    scanner.bytes.toString("latin1", first, scanner.position),
    isHex ? 16 : 10,
  );
  if (!scanner.accept(";") || !isXmlCharacter(codePoint)) {
    throw scanner.error("XDMP-DOCCHARREF", "This is not a reference to a character that XML allows", start);
  }
  scanner.builder.appendText(String.fromCodePoint(codePoint));
}

/** Appends characters to the last row, and steps over the terminator, which starts with "-", "?" or "]". */
export function copyUntil(scanner: Scanner, terminator: string): void {
  for (;;) {
    scanner.copyCharacters(PLAIN_IN_MARKUP);
    if (scanner.accept(terminator)) return;
    if (scanner.atEnd()) throw scanner.expected("XDMP-DOCUNEOF", `"${terminator}"`);
    scanner.copyNext();
  }
}

/** Adds the comment or processing instruction that comes next, and returns whether one did. */
export function addCommentOrInstruction(scanner: Scanner): boolean {
  if (scanner.accept("<!--")) addComment(scanner);
  else if (scanner.accept("<?")) addInstruction(scanner);
  else return false;
  return true;
}

function addComment(scanner: Scanner): void {
  scanner.builder.add(COMMENT);
  copyUntil(scanner, "--");
  if (!scanner.accept(">")) throw scanner.expected("XDMP-DOCCOMMENT", '">", as "--" can only end a comment');
}

function addInstruction(scanner: Scanner): void {
  const start = scanner.position - 2;
  const target = scanner.nameWithoutColon("XDMP-DOCPI");
  if (target.text.toLowerCase() === "xml") {
    const message =
      "An XML declaration must be the very first thing in a document, and start with <?xml version=";
    throw scanner.error("XDMP-DOCXMLDECL", message, start);
  }
  scanner.builder.add(PROCESSING_INSTRUCTION, target.unqualified());
  if (scanner.accept("?>")) return;
  scanner.expectSpace("XDMP-DOCPI");
  copyUntil(scanner, "?>");
}
