import type { Documents } from "../../database/documents.ts";
import { Binary } from "../../model/atomic/binary.ts";
import { trimWhitespace } from "../../model/atomic/lexical.ts";
import type { Collation } from "../../model/collation.ts";
import { builtin } from "../../xquery/builtin.ts";
import { collationOf } from "../collation.ts";
import { tokensOf } from "../text.ts";

/** Kept for one statement, since a key maker may remember every string that it is given. */
const keyMakers = new WeakMap<Documents, Map<Collation, (text: string) => string>>();

export const stringComparisonFunctions = [
  builtin({
    signature: "fn:compare($a as xs:string?, $b as xs:string?, $collation as xs:string) as xs:integer?",
    optional: 1,
    effects: [],
    doc: "Returns -1, 0 or 1 as $a sorts before, with or after $b.",
    run: (context, a: string | undefined, b: string | undefined, uri?: string) => {
      const collation = collationOf(context, uri);
      return a === undefined || b === undefined ? undefined : Math.sign(collation.compare(a, b)) | 0;
    },
  }),
  builtin({
    signature: "fn:codepoint-equal($a as xs:string?, $b as xs:string?) as xs:boolean?",
    effects: [],
    doc: "Tells whether two strings have the same code points, whatever the default collation.",
    run: (_, a?: string, b?: string) => (a === undefined || b === undefined ? undefined : a === b),
  }),
  builtin({
    signature: "fn:collation-key($text as xs:string, $collation as xs:string) as xs:base64Binary",
    optional: 1,
    effects: [],
    doc: "Returns a key that is equal, within one statement, for strings that the collation finds equal. Do not sort by it.",
    run: (context, text: string, uri?: string) => {
      const collation = collationOf(context, uri);
      const makers = keyMakers.get(context.documents) ?? new Map<Collation, (text: string) => string>();
      const keyOf = makers.get(collation) ?? collation.newKeyMaker();
      keyMakers.set(context.documents, makers.set(collation, keyOf));
      return new Binary("xs:base64Binary", Buffer.from(keyOf(text)));
    },
  }),
  builtin({
    signature: "fn:contains($text as xs:string?, $part as xs:string?, $collation as xs:string) as xs:boolean",
    optional: 1,
    effects: [],
    doc: "Tells whether $part occurs in $text. The empty string occurs in every string.",
    run: (context, text: string = "", part: string = "", uri?: string) => {
      const collation = collationOf(context, uri);
      if (collation.equalsIsIdentity) return text.includes(part);
      return collation.find(text, part, "first") !== undefined;
    },
  }),
  builtin({
    signature:
      "fn:starts-with($text as xs:string?, $part as xs:string?, $collation as xs:string) as xs:boolean",
    optional: 1,
    effects: [],
    doc: "Tells whether $text begins with $part.",
    run: (context, text: string = "", part: string = "", uri?: string) => {
      const collation = collationOf(context, uri);
      if (collation.equalsIsIdentity) return text.startsWith(part);
      return collation.find(text, part, "start") !== undefined;
    },
  }),
  builtin({
    signature:
      "fn:ends-with($text as xs:string?, $part as xs:string?, $collation as xs:string) as xs:boolean",
    optional: 1,
    effects: [],
    doc: "Tells whether $text finishes with $part.",
    run: (context, text: string = "", part: string = "", uri?: string) => {
      const collation = collationOf(context, uri);
      if (collation.equalsIsIdentity) return text.endsWith(part);
      return collation.find(text, part, "end") !== undefined;
    },
  }),
  builtin({
    signature:
      "fn:substring-before($text as xs:string?, $part as xs:string?, $collation as xs:string) as xs:string",
    optional: 1,
    effects: [],
    doc: 'Returns what precedes the first $part in $text, or "" if there is none.',
    run: (context, text: string = "", part: string = "", uri?: string) =>
      text.slice(0, collationOf(context, uri).find(text, part, "first")?.[0] ?? 0),
  }),
  builtin({
    signature:
      "fn:substring-after($text as xs:string?, $part as xs:string?, $collation as xs:string) as xs:string",
    optional: 1,
    effects: [],
    doc: 'Returns what follows the first $part in $text, or "" if there is none.',
    run: (context, text: string = "", part: string = "", uri?: string) =>
      text.slice(collationOf(context, uri).find(text, part, "first")?.[1] ?? text.length),
  }),
  builtin({
    signature:
      "fn:contains-token($texts as xs:string*, $token as xs:string, $collation as xs:string) as xs:boolean",
    optional: 1,
    effects: [],
    doc: "Tells whether $token is one of the space-separated words in any of $texts.",
    run: (context, texts: readonly string[], token: string, uri?: string) => {
      const collation = collationOf(context, uri);
      const wanted = trimWhitespace(token);
      return texts.flatMap(tokensOf).some((word) => collation.equals(word, wanted));
    },
  }),
];
