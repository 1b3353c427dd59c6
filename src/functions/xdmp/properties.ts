import { elementsIn, propertyElements, serializeProperties } from "../../database/properties.ts";
import { documentNotFound } from "../../database/transaction.ts";
import { EVERYTHING } from "../../index/query.ts";
import { inCollections, inDirectories } from "../../index/scopes.ts";
import type { QName } from "../../model/atomic/qname.ts";
import { nameId } from "../../model/nodes/names.ts";
import type { XNode } from "../../model/nodes/node.ts";
import { builtin } from "../../xquery/builtin.ts";
import type { CallContext } from "../../xquery/context.ts";
import { changeFacet, metadataAt, setFacet, transactionOf, urisMatching } from "../database-access.ts";

const idOf = (name: QName): number => nameId(name.namespace, name.local);

function propertiesOf(context: CallContext, uris: readonly string[]): XNode[] {
  return uris.flatMap((uri) => transactionOf(context).properties(uri) ?? []);
}

function changeProperties(context: CallContext, uri: string, change: (old: XNode[]) => XNode[]): void {
  changeFacet(context, uri, "properties", (old) => serializeProperties(change(propertyElements(old))));
}

export const propertyFunctions = [
  builtin({
    signature: "xdmp:document-properties($uris as xs:string*) as document-node()*",
    optional: 1,
    effects: ["reads-database"],
    doc: "Returns the properties documents of these URIs, or all of them with no argument.",
    run: (context, uris?: readonly string[]) =>
      propertiesOf(context, uris ?? urisMatching(context, EVERYTHING)),
  }),
  builtin({
    signature: "xdmp:collection-properties($names as xs:string*) as document-node()*",
    optional: 1,
    effects: ["reads-database"],
    doc: "Returns the properties documents of the documents in these collections.",
    run: (context, names?: readonly string[]) =>
      propertiesOf(context, urisMatching(context, names ? inCollections(names) : EVERYTHING)),
  }),
  builtin({
    signature: "xdmp:directory-properties($uris as xs:string*, $depth as xs:string?) as document-node()*",
    optional: 1,
    effects: ["reads-database"],
    doc: "Returns the properties documents of the documents in these directories.",
    run: (context, uris: readonly string[], depth?: string) =>
      propertiesOf(context, urisMatching(context, inDirectories(uris, depth))),
  }),
  builtin({
    signature: "xdmp:document-get-properties($uri as xs:string, $name as xs:QName) as element()*",
    effects: ["reads-database"],
    doc: "Returns a document's properties of one name. A missing document is XDMP-DOCNOTFOUND.",
    run: (context, uri: string, name: QName) => {
      if (!metadataAt(context, uri)) throw documentNotFound(uri);
      return propertiesOf(context, [uri])
        .flatMap(elementsIn)
        .filter((property) => property.name === idOf(name));
    },
  }),
  builtin({
    signature:
      "xdmp:document-set-properties($uri as xs:string, $properties as element()*) as empty-sequence()",
    effects: ["updates"],
    doc: "Replaces all of a document's properties.",
    run: (context, uri: string, properties: readonly XNode[]) =>
      setFacet(context, uri, "properties", serializeProperties(properties)),
  }),
  builtin({
    signature:
      "xdmp:document-add-properties($uri as xs:string, $properties as element()*) as empty-sequence()",
    effects: ["updates"],
    doc: "Adds to a document's properties.",
    run: (context, uri: string, properties: readonly XNode[]) =>
      changeProperties(context, uri, (old) => [...old, ...properties]),
  }),
  builtin({
    signature: "xdmp:document-set-property($uri as xs:string, $property as element()) as empty-sequence()",
    effects: ["updates"],
    doc: "Replaces a document's properties that have the name of $property with it.",
    run: (context, uri: string, property: XNode) =>
      changeProperties(context, uri, (old) => [
        ...old.filter(({ name }) => name !== property.name),
        property,
      ]),
  }),
  builtin({
    signature: "xdmp:document-remove-properties($uri as xs:string, $names as xs:QName*) as empty-sequence()",
    effects: ["updates"],
    doc: "Removes a document's properties that have these names.",
    run: (context, uri: string, names: readonly QName[]) =>
      changeProperties(context, uri, (old) => old.filter(({ name }) => !names.map(idOf).includes(name))),
  }),
];
