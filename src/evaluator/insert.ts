import { NO_METADATA } from "../database/metadata.ts";
import { Transaction } from "../database/transaction.ts";
import { formatOfUri } from "../formats/mimetypes.ts";
import { parseDocument } from "../formats/parse.ts";
import type { InsertInput, Outcome, Rerun } from "../host/requests.ts";
import type { RequestContext } from "./context.ts";
import { firingTriggers } from "./transactions/import-triggers.ts";

export function handle(
  { uri, content, format, collections }: InsertInput,
  context: RequestContext,
): Outcome<"insert"> | Rerun {
  const byExtension = formatOfUri(uri, context.snapshot().configuration.server.mimetype);
  // A string is not meant as a binary, and many URIs of XML documents have no extension.
  const implied = typeof content === "string" && byExtension === "binary" ? "xml" : byExtension;
  const document = parseDocument(content, format ?? implied, { uri });
  const transaction = new Transaction(() => context.snapshot(), { update: true }, context);
  transaction.insert(uri, document, { ...NO_METADATA, collections });
  return firingTriggers<"insert">({ result: undefined, update: transaction.prepare() }, context);
}
