import { NO_METADATA } from "../../database/metadata.ts";
import { formatOfUri } from "../../formats/mimetypes.ts";
import { parseDocument } from "../../formats/parse.ts";
import type { InsertInput } from "../../host/requests.ts";
import type { Operation } from "./operation.ts";

/** The library's `insert`. */
export const insert: Operation<InsertInput, void> = {
  updates: true,
  run({ uri, content, format, collections }, { transaction }) {
    const byExtension = formatOfUri(uri, transaction.configuration.server.mimetype);
    // A string is not meant as a binary, and many URIs of XML documents have no extension.
    const implied = typeof content === "string" && byExtension === "binary" ? "xml" : byExtension;
    const document = parseDocument(content, format ?? implied, { uri });
    transaction.insert(uri, document, { ...NO_METADATA, collections });
  },
};
