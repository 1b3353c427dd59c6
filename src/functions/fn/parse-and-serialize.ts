import { parseDocument, parseXmlFragment } from "../../formats/parse.ts";
import { parametersFromElement, type SerializationParameters } from "../../formats/serialize/parameters.ts";
import { serialize } from "../../formats/serialize/serialize.ts";
import { CoppiceError } from "../../model/errors.ts";
import { isNode, type Item, type Sequence } from "../../model/item.ts";
import { XMap } from "../../model/map.ts";
import { OUTPUT_NAMESPACE } from "../../model/namespaces.ts";
import { ELEMENT } from "../../model/nodes/kinds.ts";
import { nameId } from "../../model/nodes/names.ts";
import type { XNode } from "../../model/nodes/node.ts";
import { builtin } from "../../xquery/builtin.ts";
import { withBaseUri } from "../../model/nodes/build.ts";
import { withErrorCode } from "../resources.ts";
import { parametersFromMap } from "./serialization-options.ts";

export const parseAndSerializeFunctions = [
  builtin({
    signature: "fn:parse-xml($xml as xs:string?) as document-node(element(*))?",
    effects: ["non-deterministic"],
    doc: "Parses a well-formed XML document. External entities are never read.",
    run: (context, xml?: string) => parseWith(xml, context.baseUri, (text) => parseDocument(text, "xml")),
  }),
  builtin({
    signature: "fn:parse-xml-fragment($xml as xs:string?) as document-node()?",
    effects: ["non-deterministic"],
    doc: "Parses XML that may have text and any number of elements at its top.",
    run: (context, xml?: string) => parseWith(xml, context.baseUri, parseXmlFragment),
  }),
  builtin({
    signature: "fn:serialize($items as item()*, $parameters as item()?) as xs:string",
    optional: 1,
    effects: ["reads-mutable"],
    doc: "Writes the items as XML, or as a map or an output:serialization-parameters element directs.",
    run: (_, items: Sequence, parameters?: Item) => serialize(items, parametersOf(parameters)),
  }),
];

function parseWith(
  xml: string | undefined,
  baseUri: string | undefined,
  parse: (xml: string) => XNode,
): XNode | undefined {
  if (xml === undefined) return undefined;
  const document = withErrorCode("FODC0006", () => parse(xml));
  return withBaseUri(document, baseUri);
}

function parametersOf(item: Item | undefined): SerializationParameters {
  if (item === undefined) return {};
  if (item instanceof XMap) return parametersFromMap(item);
  if (
    isNode(item) &&
    item.kind === ELEMENT &&
    item.name === nameId(OUTPUT_NAMESPACE, "serialization-parameters")
  ) {
    return parametersFromElement(item);
  }
  throw new CoppiceError(
    "XPTY0004",
    "fn:serialize takes a map or an output:serialization-parameters element",
  );
}
