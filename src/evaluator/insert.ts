import { NO_METADATA } from "../database/metadata.ts";
import { Transaction } from "../database/transaction.ts";
import { formatOfUri } from "../formats/mimetypes.ts";
import { parseDocument } from "../formats/parse.ts";
import type { InsertInput, Outcome } from "../host/requests.ts";
import type { RequestContext } from "./context.ts";

export function handle(
  { uri, content, format, collections }: InsertInput,
  context: RequestContext,
): Outcome<"insert"> {
  const byExtension = formatOfUri(uri, context.snapshot().configuration.server.mimetype);
  // A string is not meant as a binary, and many URIs of XML documents have no extension.
  const implied = typeof content === "string" && byExtension === "binary" ? "xml" : byExtension;
  const document = parseDocument(content, format ?? implied, { uri });
  const transaction = new Transaction(() => context.snapshot(), { update: true }, context);
  transaction.insert(uri, document, { ...NO_METADATA, collections });
  return { result: undefined, update: transaction.prepare() };
}
