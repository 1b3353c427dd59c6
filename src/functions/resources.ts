import { decodeText } from "../formats/encoding.ts";
import { CoppiceError, messageWithPlace } from "../model/errors.ts";
import { quote } from "../model/types/describe.ts";
import { isUriReference, resolveUri } from "../model/uri.ts";
import type { CallContext } from "../xquery/context.ts";

/** Reads only what the host offers through `Services`. `code` is for bytes that cannot be decoded. */
export function readText(
  context: CallContext,
  reference: string,
  encoding?: string,
  code = "FOUT1190",
): string {
  const uri = resolveUri(reference, context.baseUri);
  const bytes = isUriReference(uri) && !uri.includes("#") ? context.services.readResource(uri) : undefined;
  if (bytes === undefined) throw new CoppiceError("FOUT1170", `No text is available at ${quote(uri)}`);
  return withErrorCode(code, () => decodeText(bytes, { uri, encoding }));
}

/** Gives a parser's error the code that the standard asks for, with its place in the message. */
export function withErrorCode<T>(code: string, parse: () => T): T {
  try {
    return parse();
  } catch (cause) {
    if (!(cause instanceof CoppiceError)) throw cause;
    throw new CoppiceError(code, messageWithPlace(cause), { markLogicCode: cause.markLogicCode, cause });
  }
}
