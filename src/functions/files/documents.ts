// Documents from files and URLs, and to files.
import { statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { encodeText } from "../../formats/encode-text.ts";
import { formatOfUri } from "../../formats/mimetypes.ts";
import { readSource } from "../../formats/read-source.ts";
import { nodeBytes } from "../../formats/serialize/node.ts";
import { serialize } from "../../formats/serialize/serialize.ts";
import { decodePath, splitUrl } from "../../http/exchange.ts";
import { withoutPassword } from "../../http/messages.ts";
import { CoppiceError } from "../../model/errors.ts";
import type { Item } from "../../model/item.ts";
import { BINARY } from "../../model/nodes/kinds.ts";
import { contentKind, type XNode } from "../../model/nodes/node.ts";
import { builtin } from "../../xquery/builtin.ts";
import type { CallContext } from "../../xquery/context.ts";
import { transactionOf } from "../database-access.ts";
import { contentOf } from "../http/client.ts";
import { HTTP_OPTIONS, readRequest } from "../http/request-options.ts";
import { readContent } from "../xdmp/content.ts";
import { configuredMimetypes } from "../xdmp/databases.ts";
import { METADATA_OPTIONS, metadataAmong } from "../xdmp/insert-options.ts";
import { readKnownOptions, readOptions } from "../xdmp/options.ts";
import { isXml, parametersOf } from "../xdmp/quote.ts";
import { changeFile, withFile } from "./access.ts";

export const fileDocumentFunctions = [
  builtin({
    signature: "xdmp:document-get($location as xs:string, $options as item()?) as node()*",
    optional: 1,
    effects: ["non-deterministic", "reads-mutable"],
    privilege: "xdmp-document-get",
    doc: "Reads a file or an HTTP URL as a document. It takes the options of xdmp:http-get, such as format and encoding.",
    run: (context, location: string, options?: Item) => [documentAt(context, location, options, [])],
  }),
  builtin({
    signature: "xdmp:document-load($location as xs:string, $options as item()?) as empty-sequence()",
    optional: 1,
    effects: ["updates", "side-effect"],
    privilege: "xdmp-document-load",
    doc: "Stores what xdmp:document-get reads, under the option uri or else $location. It also takes the options of xdmp:document-insert.",
    run: (context, location: string, options?: Item) => {
      const document = documentAt(context, location, options, ["uri", ...METADATA_OPTIONS]);
      const transaction = transactionOf(context);
      transaction.insert(
        readOptions(options).get("uri") ?? location,
        document,
        metadataAmong(transaction, options),
      );
    },
  }),
  builtin({
    signature: "xdmp:save($path as xs:string, $node as node(), $options as item()?) as empty-sequence()",
    optional: 1,
    effects: ["side-effect"],
    privilege: "xdmp-save",
    doc: "Writes a node to a file at once, replacing what is there. $options holds serialization parameters.",
    run: (context, path: string, node: XNode, options?: Item) => {
      const bytes = savedBytes(context, node, options);
      changeFile(context, path, "SVC-FILOPN", (file) => writeFileSync(file, bytes));
    },
  }),
  builtin({
    signature: "xdmp:uri-is-file($uri as xs:string?) as xs:boolean?",
    effects: ["non-deterministic"],
    doc: "Tells whether a path, from the modules root or else from the request's, names a file under that root.",
    run: ({ services }, uri?: string) => {
      if (uri === undefined) return undefined;
      const { root, database } = services.surroundings.modules;
      const requested = decodePath(splitUrl(services.web.exchange?.request.url ?? "/").path);
      // From a slash, no .. leads above the root.
      const file = join(root, join("/", uri.startsWith("/") ? "" : requested.replace(/[^/]*$/, ""), uri));
      try {
        return database === undefined && statSync(file).isFile();
      } catch {
        return false;
      }
    },
  }),
];

function documentAt(
  context: CallContext,
  location: string,
  options: Item | undefined,
  more: readonly string[],
): XNode {
  const given = readKnownOptions(options, [...HTTP_OPTIONS, ...more]);
  if (!/^https?:/i.test(location)) {
    const bytes = withFile(context, location, "SVC-FILOPN", readSource);
    return readContent(
      { bytes, uri: location, format: formatOfUri(location, configuredMimetypes(context)) },
      given,
    );
  }
  context.services.principal.require("xdmp-http-get");
  const response = context.services.http(readRequest(context, "GET", location, options));
  if (response.status < 300) return readContent(contentOf(context, response, location), given);
  throw new CoppiceError(
    "SVC-SOCRECV",
    `${withoutPassword(location)} answers with the status ${response.status}`,
  );
}

function savedBytes(context: CallContext, node: XNode, options: Item | undefined): Uint8Array {
  if (contentKind(node) === BINARY) return nodeBytes(node);
  const parameters = {
    omitXmlDeclaration: false,
    ...(options !== undefined && parametersOf(context, options)),
  };
  const text = isXml(node) ? serialize([node], parameters) : nodeBytes(node).toString();
  return encodeText(text, parameters.encoding, parameters.byteOrderMark);
}
