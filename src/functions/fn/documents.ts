import { EVERYTHING, type Query } from "../../index/query.ts";
import { inCollections } from "../../index/scopes.ts";
import { AnyUri } from "../../model/atomic/strings.ts";
import { CoppiceError } from "../../model/errors.ts";
import { uriOfNode, type XNode } from "../../model/nodes/node.ts";
import { isUriReference, resolveUri } from "../../model/uri.ts";
import { builtin } from "../../xquery/builtin.ts";
import type { CallContext } from "../../xquery/context.ts";
import { documentsMatching, streamDocuments, urisMatching } from "../database-access.ts";

/** To 1.0-ml a URI is an opaque string. Standard XQuery also resolves it. */
function findDocument(context: CallContext, uri: string): XNode | undefined {
  const found = context.documents.doc(uri);
  if (found || context.dialect === "1.0-ml" || !isUriReference(uri)) return found;
  return context.documents.doc(resolveUri(uri, context.baseUri));
}

function doc(context: CallContext, uris?: readonly string[]): readonly XNode[] {
  if (uris === undefined) return documentsMatching(context, EVERYTHING);
  checkAtMostOne(context, uris, "fn:doc");
  return uris.flatMap((uri) => {
    const found = findDocument(context, uri);
    if (found || context.dialect === "1.0-ml") return found ?? [];
    if (!isUriReference(uri)) throw new CoppiceError("FODC0005", `${JSON.stringify(uri)} is not a valid URI`);
    throw new CoppiceError("FODC0002", `There is no document at ${JSON.stringify(uri)}`);
  });
}

function collectionQuery(context: CallContext, names: readonly string[] | undefined): Query {
  if (names === undefined) return EVERYTHING;
  checkAtMostOne(context, names, "fn:collection");
  return names.length === 0 && context.dialect !== "1.0-ml" ? EVERYTHING : inCollections(names);
}

function checkAtMostOne(context: CallContext, uris: readonly string[], name: string): void {
  if (uris.length > 1 && context.dialect !== "1.0-ml") {
    throw new CoppiceError("XPTY0004", `${name} takes one URI, and was given ${uris.length}`);
  }
}

export const documentFunctions = [
  builtin({
    signature: "fn:doc($uris as xs:string*) as document-node()*",
    optional: 1,
    effects: ["reads-database"],
    doc: "Returns the documents at $uris, or all of them with no argument. In 1.0-ml a missing one is no error.",
    run: doc,
    stream: (context, uris?: readonly string[]) =>
      uris ? doc(context, uris) : streamDocuments(context, EVERYTHING),
  }),
  builtin({
    signature: "fn:doc-available($uri as xs:string?) as xs:boolean",
    effects: ["reads-database"],
    doc: "Tells whether there is a document at $uri.",
    run: (context, uri?: string) => uri !== undefined && findDocument(context, uri) !== undefined,
  }),
  builtin({
    signature: "fn:collection($names as xs:string*) as document-node()*",
    optional: 1,
    effects: ["reads-database"],
    doc: "Returns the documents in any of these collections, or all of them with no argument.",
    run: (context, names?: readonly string[]) => documentsMatching(context, collectionQuery(context, names)),
    stream: (context, names?: readonly string[]) => streamDocuments(context, collectionQuery(context, names)),
  }),
  builtin({
    signature: "fn:uri-collection($name as xs:string?) as xs:anyURI*",
    optional: 1,
    effects: ["reads-database"],
    doc: "Returns the URIs of the documents in a collection, or of all documents.",
    run: (context, name?: string) => {
      const query = name === undefined ? EVERYTHING : inCollections([name]);
      const uris = context.documents.transaction
        ? urisMatching(context, query)
        : documentsMatching(context, query).flatMap((node) => uriOfNode(node) ?? []);
      return uris.map((uri) => new AnyUri(uri));
    },
  }),
];
