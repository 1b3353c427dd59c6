import { isUtf8 } from "node:buffer";
import { CoppiceError } from "../model/errors.ts";

/** URLSearchParams would turn escapes that are not UTF-8 into U+FFFD. */
export function requireUtf8Escapes(form: string): void {
  for (const [escapes] of form.matchAll(/(?:%[89a-f][\da-f])+/gi)) {
    if (isUtf8(Buffer.from(escapes.replaceAll("%", ""), "hex"))) continue;
    const message = `Convert the form's fields to UTF-8: ${escapes.slice(0, 12)} is not valid UTF-8`;
    throw new CoppiceError("XDMP-DOCUTF8SEQ", message);
  }
}
