import { BINARY, DOCUMENT, TEXT } from "../model/nodes/kinds.ts";
import { contentKind, type XNode } from "../model/nodes/node.ts";
import type { Format } from "./mimetypes.ts";

/** The format that a node is written in. A document with nothing in it is empty text. */
export function formatOf(node: XNode): Format {
  const kind = contentKind(node);
  if (kind >= BINARY) return kind === BINARY ? "binary" : "json";
  const isAllText =
    kind === TEXT ? node.kind === TEXT || node.table.sizes[node.row] === 2 : kind === DOCUMENT;
  return isAllText ? "text" : "xml";
}
