import { AnyUri } from "../../model/atomic/strings.ts";
import { CoppiceError } from "../../model/errors.ts";
import { quote } from "../../model/types/describe.ts";
import { isAbsoluteUri, isUriReference, resolveUri } from "../../model/uri.ts";
import { builtin } from "../../xquery/builtin.ts";
import { percentEncode } from "../text.ts";

export const uriFunctions = [
  builtin({
    signature: "fn:resolve-uri($reference as xs:string?, $base as xs:string) as xs:anyURI?",
    optional: 1,
    effects: [],
    doc: "Resolves $reference against an absolute $base, by default the static base URI.",
    run: (context, reference: string | undefined, base: string | undefined = context.baseUri) => {
      if (reference === undefined) return undefined;
      if (!isUriReference(reference)) throw invalidUri(reference, "a URI");
      if (!isAbsoluteUri(reference)) checkBase(base);
      return new AnyUri(resolveUri(reference, base));
    },
  }),
  builtin({
    signature: "fn:encode-for-uri($text as xs:string?) as xs:string",
    effects: [],
    doc: "Escapes all but ASCII letters, digits and - _ . ~, so that $text can be one part of a URI.",
    run: (_, text: string = "") => text.replace(/[^\w.~-]+/g, percentEncode),
  }),
  builtin({
    signature: "fn:iri-to-uri($iri as xs:string?) as xs:string",
    effects: [],
    doc: "Escapes the characters that no URI may contain, and keeps its delimiters and % signs.",
    run: (_, iri: string = "") => iri.replace(/[^!-~]+|[<>"{}|\\^`]/g, percentEncode),
  }),
  builtin({
    signature: "fn:escape-html-uri($uri as xs:string?) as xs:string",
    effects: [],
    doc: "Escapes all but printable ASCII, as browsers do in links.",
    run: (_, uri: string = "") => uri.replace(/[^ -~]+/g, percentEncode),
  }),
];

function checkBase(base: string | undefined): void {
  if (base === undefined)
    throw new CoppiceError("FONS0005", "There is no static base URI to resolve against");
  if (!isUriReference(base) || !/^[^:/?#]+:\/[^#]*$/.test(base)) {
    throw invalidUri(base, "an absolute, hierarchical URI without a fragment");
  }
}

function invalidUri(uri: string, expected: string): CoppiceError {
  return new CoppiceError("FORG0002", `${quote(uri)} is not ${expected}`);
}
