// A file that a pipeline names may be put together from external entities, as books often are.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { decodeText } from "../formats/encoding.ts";
import { parseDocument } from "../formats/parse.ts";
import { withBaseUri } from "../model/nodes/build.ts";
import { ELEMENT, PROCESSING_INSTRUCTION, tagOf } from "../model/nodes/kinds.ts";
import { nameId } from "../model/nodes/names.ts";
import { XNode } from "../model/nodes/node.ts";
import { rewrite } from "./rewrite.ts";

/** The target of the processing instructions that mark where an entity starts and ends, until they are removed. */
const MARK = "coppice-entity";
const TEXT_DECLARATION = /^<\?xml\s[^>]*\?>/;

/** An element from an entity has that entity's URI as its base. */
export function parseWithEntities(bytes: Uint8Array, uri: string, encoding: string | undefined): XNode {
  let hasEntities = false;
  const readEntity = (systemId: string): string | undefined => {
    const entity = entityAt(systemId, uri);
    hasEntities ||= entity !== undefined;
    return entity && `<?${MARK} ${entity.uri}?>${entity.text}<?${MARK}?>`;
  };
  const document = withBaseUri(parseDocument(bytes, "xml", { uri, encoding, readEntity }), uri);
  return hasEntities ? withoutMarks(document, uri) : document;
}

/** Only XML files in the document's folder or below are read, so that a document cannot draw in a secret. */
function entityAt(systemId: string, documentUri: string): { uri: string; text: string } | undefined {
  try {
    const uri = new URL(systemId, documentUri).href;
    if (!uri.startsWith(new URL(".", documentUri).href) || !/\.(xml|ent)$/i.test(uri)) return undefined;
    const bytes = readFileSync(fileURLToPath(uri));
    const encoding = /^<\?xml\s[^>]*encoding\s*=\s*["']([\w.-]+)/.exec(bytes.toString("latin1", 0, 200))?.[1];
    return {
      uri,
      text: decodeText(bytes, { encoding }).replace(TEXT_DECLARATION, "").replace(/\r\n?/g, "\n"),
    };
  } catch {
    // The parser reports it, if the document refers to it.
    return undefined;
  }
}

function withoutMarks(document: XNode, uri: string): XNode {
  const { table } = document;
  const markTag = tagOf(PROCESSING_INSTRUCTION, nameId("", MARK));
  const marks: XNode[] = [];
  const open: XNode[] = [];
  const baseUris = new Map<number, string>();
  for (let row = 0; row < table.rowCount; row++) {
    const start = open.at(-1);
    if (table.tags[row] === markTag) {
      marks.push(new XNode(table, row));
      if (table.value(row) === "") open.pop();
      else open.push(new XNode(table, row));
    } else if (start && table.kind(row) === ELEMENT && table.parent(row) === table.parent(start.row)) {
      baseUris.set(row, start.stringValue());
    }
  }
  return rewrite(withBaseUri(document, uri, baseUris), marks, () => {});
}
