import { posix } from "node:path";
import { mayAccess } from "../../database/security/access.ts";
import type { Principal } from "../../database/security/principal.ts";
import type { Snapshot } from "../../database/snapshot.ts";
import { documentNotFound } from "../../database/transaction.ts";
import { decodeModule } from "../../formats/module-text.ts";
import { itemText } from "../../formats/serialize/item-text.ts";
import { BINARY } from "../../model/nodes/kinds.ts";
import { contentRow } from "../../model/nodes/node.ts";
import type { Shelf } from "./shelf.ts";

/** It has only the modules that the user may execute. */
export function databaseShelf(root: string, snapshot: Snapshot, user: Principal): Shelf {
  const prefix = root.endsWith("/") ? root : `${root}/`;
  return {
    locate(path, beside) {
      const folder = beside?.startsWith(prefix) ? posix.dirname(beside.slice(prefix.length)) : ".";
      const below = posix.join(folder, path);
      return below.split("/")[0] === ".." ? undefined : prefix + below;
    },
    versionOf(uri) {
      const document = snapshot.find(uri);
      if (!document || !mayAccess(user, document.metadata, "execute")) return undefined;
      return `${document.view.stand.id} ${document.number}`;
    },
    read(uri) {
      const node = snapshot.find(uri)?.node();
      if (!node) throw documentNotFound(uri);
      const { table } = node;
      const content = contentRow(table, node.row);
      return table.kind(content) === BINARY ? decodeModule(table.valueBytes(content), uri) : itemText(node);
    },
    baseUriOf: (uri) => uri ?? prefix,
  };
}
