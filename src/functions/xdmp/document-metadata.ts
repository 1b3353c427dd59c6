import { defaultCollections } from "../../database/security/defaults.ts";
import type { Metadata } from "../../database/metadata.ts";
import { stringOf } from "../../model/atomize.ts";
import type { Integer } from "../../model/atomic/numbers.ts";
import { MutableMap } from "../../model/marklogic-values.ts";
import type { XNode } from "../../model/nodes/node.ts";
import { builtin } from "../../xquery/builtin.ts";
import { changeFacet, configurationOf, metadataAt, metadataOfNode, setFacet } from "../database-access.ts";

export const distinct = <T>(items: readonly T[]): T[] => [...new Set(items)];

export function valuesOfMap(map: MutableMap): Metadata["values"] {
  return Array.from(map.entries, ([key, value]) => [key, value.map(stringOf).join(" ")]);
}

function mapOfValues(metadata: Metadata | undefined): MutableMap | undefined {
  if (!metadata?.values.length) return undefined;
  const map = new MutableMap();
  for (const [key, value] of metadata.values) map.put(key, [value]);
  return map;
}

function valueOf(metadata: Metadata | undefined, key: string): string | undefined {
  return metadata?.values.find((entry) => entry[0] === key)?.[1];
}

export const documentMetadataFunctions = [
  builtin({
    signature: "xdmp:document-get-collections($uri as xs:string) as xs:string*",
    effects: ["reads-database"],
    doc: "Returns the collections that the document at $uri is in.",
    run: (context, uri: string) => metadataAt(context, uri)?.collections ?? [],
  }),
  builtin({
    signature: "xdmp:node-collections($node as node()) as xs:string*",
    effects: ["reads-database"],
    doc: "Returns the collections of the document that $node is part of.",
    run: (context, node: XNode) => metadataOfNode(context, node)?.collections ?? [],
  }),
  builtin({
    signature: "xdmp:default-collections($uri as xs:string) as xs:string*",
    optional: 1,
    effects: ["non-deterministic"],
    doc: "Returns the collections that a new document gets when none is given: the defaults of the user and their roles.",
    run: (context) => defaultCollections(configurationOf(context), context.services.principal),
  }),
  builtin({
    signature: "xdmp:document-set-collections($uri as xs:string, $names as xs:string*) as empty-sequence()",
    effects: ["updates"],
    doc: "Puts a document in these collections and no others.",
    run: (context, uri: string, names: readonly string[]) =>
      setFacet(context, uri, "collections", distinct(names)),
  }),
  builtin({
    signature: "xdmp:document-add-collections($uri as xs:string, $names as xs:string*) as empty-sequence()",
    effects: ["updates"],
    doc: "Puts a document in these collections too.",
    run: (context, uri: string, names: readonly string[]) =>
      changeFacet(context, uri, "collections", (old) => distinct([...old, ...names])),
  }),
  builtin({
    signature:
      "xdmp:document-remove-collections($uri as xs:string, $names as xs:string*) as empty-sequence()",
    effects: ["updates"],
    doc: "Takes a document out of these collections.",
    run: (context, uri: string, names: readonly string[]) =>
      changeFacet(context, uri, "collections", (old) => old.filter((name) => !names.includes(name))),
  }),
  builtin({
    signature: "xdmp:document-get-quality($uri as xs:string) as xs:integer?",
    effects: ["reads-database"],
    doc: "Returns the quality of the document at $uri.",
    run: (context, uri: string) => metadataAt(context, uri)?.quality,
  }),
  builtin({
    signature: "xdmp:document-set-quality($uri as xs:string, $quality as xs:int) as empty-sequence()",
    effects: ["updates"],
    doc: "Sets the quality of the document at $uri.",
    run: (context, uri: string, quality: Integer) => setFacet(context, uri, "quality", Number(quality)),
  }),
  builtin({
    signature: "xdmp:document-get-metadata($uri as xs:string) as map:map?",
    effects: ["reads-database", "non-deterministic"],
    doc: "Returns a new map of the metadata of the document at $uri, if it has any.",
    run: (context, uri: string) => mapOfValues(metadataAt(context, uri)),
  }),
  builtin({
    signature: "xdmp:node-metadata($node as node()) as map:map?",
    effects: ["reads-database", "non-deterministic"],
    doc: "Returns a new map of the metadata of the document that $node is part of, if it has any.",
    run: (context, node: XNode) => mapOfValues(metadataOfNode(context, node)),
  }),
  builtin({
    signature: "xdmp:document-get-metadata-value($uri as xs:string, $key as xs:string) as xs:string?",
    effects: ["reads-database"],
    doc: "Returns one metadata value of the document at $uri.",
    run: (context, uri: string, key: string) => valueOf(metadataAt(context, uri), key),
  }),
  builtin({
    signature: "xdmp:node-metadata-value($node as node(), $key as xs:string) as xs:string?",
    effects: ["reads-database"],
    doc: "Returns one metadata value of the document that $node is part of.",
    run: (context, node: XNode, key: string) => valueOf(metadataOfNode(context, node), key),
  }),
  builtin({
    signature: "xdmp:document-set-metadata($uri as xs:string, $metadata as map:map) as empty-sequence()",
    effects: ["updates", "reads-mutable"],
    doc: "Replaces all of a document's metadata. Values are stored as strings.",
    run: (context, uri: string, map: MutableMap) => setFacet(context, uri, "values", valuesOfMap(map)),
  }),
  builtin({
    signature: "xdmp:document-put-metadata($uri as xs:string, $metadata as map:map) as empty-sequence()",
    effects: ["updates", "reads-mutable"],
    doc: "Sets these keys of a document's metadata, and keeps the others.",
    run: (context, uri: string, map: MutableMap) => {
      const values = valuesOfMap(map);
      changeFacet(context, uri, "values", (old) => [...new Map([...old, ...values])]);
    },
  }),
  builtin({
    signature: "xdmp:document-remove-metadata($uri as xs:string, $keys as xs:string*) as empty-sequence()",
    effects: ["updates"],
    doc: "Removes these keys from a document's metadata.",
    run: (context, uri: string, keys: readonly string[]) =>
      changeFacet(context, uri, "values", (old) => old.filter(([key]) => !keys.includes(key))),
  }),
];
