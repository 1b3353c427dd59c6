import { inCollections, inDirectories } from "../../index/scopes.ts";
import type { Integer } from "../../model/atomic/numbers.ts";
import type { Item, Sequence } from "../../model/item.ts";
import { uriOfNode, type XNode } from "../../model/nodes/node.ts";
import { choose } from "../../model/options.ts";
import { builtin } from "../../xquery/builtin.ts";
import { documentsMatching, streamDocuments, transactionOf } from "../database-access.ts";
import { insertMetadata } from "./insert-options.ts";
import { readKnownOptions } from "./options.ts";

export const storedDocumentFunctions = [
  builtin({
    signature:
      "xdmp:document-insert($uri as xs:string, $root as node(), $options as item()*, " +
      "$collections as xs:string*, $quality as xs:integer?, $forests as xs:unsignedLong*) as empty-sequence()",
    optional: 4,
    effects: ["updates", "reads-mutable"],
    doc:
      "Stores $root at $uri, replacing all but the properties of what is there. $options is an options element " +
      "or a map, with permissions, collections, quality and metadata; in the older form it is the permissions.",
    run: (
      context,
      uri: string,
      root: XNode,
      options?: Sequence,
      collections?: readonly string[],
      quality?: Integer,
    ) =>
      transactionOf(context).insert(
        uri,
        root,
        insertMetadata(transactionOf(context), options, collections, quality),
      ),
  }),
  builtin({
    signature: "xdmp:document-delete($uri as xs:string, $options as item()?) as empty-sequence()",
    optional: 1,
    effects: ["updates"],
    doc: "Deletes the document at $uri, with its properties. A missing one is XDMP-DOCNOTFOUND, unless the option if-not-exists is allow.",
    run: (context, uri: string, options?: Item) => {
      const given = readKnownOptions(options, ["if-not-exists"]);
      const mayBeMissing = choose(given, "if-not-exists", { allow: true, error: false });
      if (!mayBeMissing || context.documents.doc(uri)) transactionOf(context).delete(uri);
    },
  }),
  builtin({
    signature: "xdmp:collection-delete($name as xs:string) as empty-sequence()",
    effects: ["updates"],
    doc: "Deletes every document in a collection.",
    run: (context, name: string) => transactionOf(context).deleteAll(inCollections([name])),
  }),
  builtin({
    signature: "xdmp:directory-create($uri as xs:string) as empty-sequence()",
    effects: ["updates"],
    doc: "Stores nothing: a directory needs no creating, and is there for as long as a document is in it.",
    run: (context, uri: string) => transactionOf(context).requireUpdate(uri),
  }),
  builtin({
    signature: "xdmp:directory($uris as xs:string*, $depth as xs:string?) as document-node()*",
    optional: 1,
    effects: ["reads-database"],
    doc: 'Returns the documents in these directories, and with a $depth of "infinity" those below them too.',
    run: (context, uris: readonly string[], depth?: string) =>
      documentsMatching(context, inDirectories(uris, depth)),
    stream: (context, uris: readonly string[], depth?: string) =>
      streamDocuments(context, inDirectories(uris, depth)),
  }),
  builtin({
    signature: "xdmp:directory-delete($uri as xs:string) as empty-sequence()",
    effects: ["updates"],
    doc: "Deletes every document in a directory or below it.",
    run: (context, uri: string) => transactionOf(context).deleteAll(inDirectories([uri], "infinity")),
  }),
  builtin({
    signature: "xdmp:node-uri($node as node()) as xs:string?",
    effects: [],
    doc: "Returns the URI of the stored document that $node is part of.",
    run: (_, node: XNode) => uriOfNode(node),
  }),
  builtin({
    signature: "xdmp:request-timestamp() as xs:unsignedLong?",
    effects: ["reads-database"],
    doc: "Returns the position in the commit log that a query reads, and nothing in an update.",
    run: (context) => {
      const transaction = transactionOf(context);
      return transaction.isUpdate ? undefined : transaction.snapshot.position;
    },
  }),
];
