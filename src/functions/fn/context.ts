import { AnyUri, DerivedString } from "../../model/atomic/strings.ts";
import { EMPTY } from "../../model/item.ts";
import { builtin } from "../../xquery/builtin.ts";

export const contextFunctions = [
  builtin({
    signature: "fn:default-collation() as xs:string",
    effects: [],
    doc: "Returns the URI of the collation that the calling module compares strings with.",
    run: (context) => context.collation,
  }),
  builtin({
    signature: "fn:default-language() as xs:language",
    effects: [],
    doc: "Returns en, the language in which numbers and dates are spelled out.",
    run: () => new DerivedString("xs:language", "en"),
  }),
  builtin({
    signature: "fn:static-base-uri() as xs:anyURI?",
    effects: [],
    doc: "Returns the URI that the calling module resolves relative URIs against, if it has one.",
    run: ({ baseUri }) => (baseUri === undefined ? undefined : new AnyUri(baseUri)),
  }),
  builtin({
    signature: "fn:environment-variable($name as xs:string) as xs:string?",
    effects: [],
    doc: "Returns nothing: queries cannot read the server's environment.",
    run: () => undefined,
  }),
  builtin({
    signature: "fn:available-environment-variables() as xs:string*",
    effects: [],
    doc: "Returns nothing: queries cannot list the server's environment.",
    run: () => EMPTY,
  }),
];
