import { markLogicOptions, ucaOptions } from "./collations/options.ts";
import { RootCollation } from "./collations/root.ts";
import { SimpleCollation } from "./collations/simple.ts";
import { UnicodeCollation } from "./collations/unicode.ts";
import { CoppiceError } from "./errors.ts";
import { FN_NAMESPACE } from "./namespaces.ts";
import { quote } from "./types/describe.ts";

export { compareCodepoints } from "./collations/simple.ts";

export type MatchPlace = "first" | "start" | "end";

export interface Collation {
  readonly uri: string;
  /** Whether `equals` is `===`. */
  readonly equalsIsIdentity: boolean;
  compare(a: string, b: string): number;
  /** A number from the start of the text, such that a text with a lower one sorts first; undefined if there is none. */
  rank?(text: string): number | undefined;
  equals(a: string, b: string): boolean;
  /** A function that gives two strings the same key exactly if they are equal. It may remember every string. */
  newKeyMaker(): (text: string) => string;
  /** The offsets of the first, shortest run of `text` that equals `part`: anywhere, at the start, or at the end. */
  find(text: string, part: string, where: MatchPlace): [start: number, end: number] | undefined;
}

const MARKLOGIC_BASE = "http://marklogic.com/collation/";
const UCA_BASE = "http://www.w3.org/2013/collation/UCA";

export const CODEPOINT_COLLATION: Collation = new SimpleCollation(`${FN_NAMESPACE}/collation/codepoint`);

/** The default of 1.0-ml. */
export const ROOT_COLLATION: Collation = new RootCollation(MARKLOGIC_BASE);

const collations = new Map(
  [
    CODEPOINT_COLLATION,
    ROOT_COLLATION,
    new RootCollation(UCA_BASE),
    new RootCollation(`${MARKLOGIC_BASE}en`),
    new SimpleCollation(`${MARKLOGIC_BASE}codepoint`),
    new SimpleCollation(`${FN_NAMESPACE}/collation/html-ascii-case-insensitive`, (text) =>
      text.replace(/[A-Z]+/g, (letters) => letters.toLowerCase()),
    ),
  ].map((collation) => [collation.uri, collation]),
);

/** Queries can make up collation URIs without end. */
const MAX_CACHED = 1000;

export function findCollation(uri: string): Collation | undefined {
  const known = collations.get(uri);
  if (known !== undefined) return known;
  let options;
  if (uri.startsWith(MARKLOGIC_BASE)) options = markLogicOptions(uri.slice(MARKLOGIC_BASE.length));
  else if (uri.startsWith(`${UCA_BASE}?`)) options = ucaOptions(uri.slice(UCA_BASE.length + 1));
  if (options === undefined) return undefined;
  const collation = new UnicodeCollation(uri, options);
  if (collations.size < MAX_CACHED) collations.set(uri, collation);
  return collation;
}

export function requireCollation(uri: string, baseUri?: string): Collation {
  const collation =
    findCollation(uri) ??
    (URL.canParse(uri, baseUri) ? findCollation(new URL(uri, baseUri).href) : undefined);
  if (collation !== undefined) return collation;
  throw new CoppiceError("FOCH0002", `The collation ${quote(uri)} is not supported`, {
    markLogicCode: "XDMP-COLLATION",
  });
}
