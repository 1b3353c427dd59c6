import { CoppiceError } from "../../model/errors.ts";
import { EMPTY } from "../../model/item.ts";
import { quote } from "../../model/types/describe.ts";
import { builtin } from "../../xquery/builtin.ts";
import type { CallContext } from "../../xquery/context.ts";
import { readText } from "../resources.ts";
import { NON_XML_CHARACTER } from "../text.ts";

export const unparsedTextFunctions = [
  builtin({
    signature: "fn:unparsed-text($uri as xs:string?, $encoding as xs:string) as xs:string?",
    optional: 1,
    effects: ["reads-database"],
    doc: "Returns the text of a file under the modules root. Other files and the network are out of reach.",
    run: (context, uri?: string, encoding?: string) =>
      uri === undefined ? undefined : unparsedText(context, uri, encoding),
  }),
  builtin({
    signature: "fn:unparsed-text-lines($uri as xs:string?, $encoding as xs:string) as xs:string*",
    optional: 1,
    effects: ["reads-database"],
    doc: "Returns the lines of what fn:unparsed-text reads, without their line breaks.",
    run: (context, uri?: string, encoding?: string) => {
      if (uri === undefined) return EMPTY;
      const lines = unparsedText(context, uri, encoding).split(/\r\n?|\n/);
      return lines.at(-1) === "" ? lines.slice(0, -1) : lines;
    },
  }),
  builtin({
    signature: "fn:unparsed-text-available($uri as xs:string?, $encoding as xs:string) as xs:boolean",
    optional: 1,
    effects: ["reads-database"],
    doc: "Tells whether fn:unparsed-text would succeed.",
    run: (context, uri?: string, encoding?: string) =>
      uri !== undefined && isAvailable(context, uri, encoding),
  }),
];

function unparsedText(context: CallContext, uri: string, encoding: string | undefined): string {
  const text = readText(context, uri, encoding);
  if (!NON_XML_CHARACTER.test(text)) return text;
  throw new CoppiceError("FOUT1190", `The text at ${quote(uri)} has a character that XML forbids`);
}

function isAvailable(context: CallContext, uri: string, encoding: string | undefined): boolean {
  try {
    unparsedText(context, uri, encoding);
    return true;
  } catch (error) {
    if (error instanceof CoppiceError && error.code.startsWith("FOUT")) return false;
    throw error;
  }
}
