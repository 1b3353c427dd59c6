import { decodeText } from "../../formats/encoding.ts";
import { xmlEncoding } from "../../formats/xml/declaration.ts";
import type { Location } from "../../model/errors.ts";
import { ELEMENT } from "../../model/nodes/kinds.ts";
import type { XNode } from "../../model/nodes/node.ts";
import { fileURLToPath } from "node:url";
import { isFileUri, type Resource } from "../resources.ts";

/** A start tag, or markup in which a "<" starts none. */
const MARKUP = /<!--.*?-->|<!\[CDATA\[.*?]]>|<\?.*?\?>|<!(?:[^"'>[]|"[^"]*"|'[^']*')*|(<)[^/]/gs;

interface Place {
  readonly location: Location;
  readonly sourceLine: string;
}

/** Nodes keep no position, so an error finds it again: the nth element has the nth start tag. */
export function placeOf({ table, row }: XNode, { uri, bytes }: Resource): Place {
  const text = decodeText(bytes, { encoding: xmlEncoding(bytes, {}) });
  let earlier = 0;
  for (let before = 0; before < row; before++) if (table.kind(before) === ELEMENT) earlier++;
  const offset = [...text.matchAll(MARKUP)].filter((match) => match[1]).at(earlier)?.index ?? 0;
  const lines = text.slice(0, offset).split(/\r\n?|\n/);
  const start = lines[lines.length - 1];
  return {
    location: {
      uri: isFileUri(uri) ? fileURLToPath(uri) : uri,
      line: lines.length,
      column: start.length + 1,
    },
    sourceLine: start + text.slice(offset).split(/[\r\n]/, 1)[0],
  };
}
