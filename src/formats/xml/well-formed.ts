import { TreeBuilder } from "../../model/nodes/builder.ts";
import { parseInto } from "../parse.ts";
import { ElementSplitter } from "../split/elements.ts";

const SLICE_BYTES = 2 ** 20;
const scratch = new TreeBuilder();

/** Raises what parsing the document would, but keeps few of its nodes at a time. */
export function checkWellFormed(bytes: Uint8Array): void {
  if (bytes.length <= SLICE_BYTES) return scratch.truncate(parseInto(scratch, bytes, "xml"));
  const splitter = new ElementSplitter(() => false, {});
  for (let at = 0; at < bytes.length; at += SLICE_BYTES)
    splitter.push(bytes.subarray(at, at + SLICE_BYTES), at + SLICE_BYTES >= bytes.length).next();
}
