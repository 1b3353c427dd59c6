// The members of an object or array node are read like those of an object or array, and are nodes.
import { ARRAY } from "../../model/nodes/kinds.ts";
import { localOf } from "../../model/nodes/names.ts";
import { XNode } from "../../model/nodes/node.ts";
import { rememberedIfLarge } from "../../model/nodes/remembered-by-node.ts";
import { heldBy, type Members, type Realm, type ScriptClass, tie } from "../realm.ts";
import type { Crossing } from "../../sandbox/sandbox.ts";
import { wrapNode } from "./nodes.ts";
import { ItemList } from "./sequence.ts";

/** The row of each member, by its key. */
const membersOf = rememberedIfLarge((container): ReadonlyMap<string, number> => {
  const keyOf = (child: XNode, index: number): string =>
    container.kind === ARRAY ? String(index) : localOf(child.name);
  return new Map(container.children().map((child, index) => [keyOf(child, index), child.row]));
});

function member(realm: Realm, proxy: Crossing, key: Crossing): Crossing {
  const node = heldBy(proxy) as XNode;
  const row = membersOf(node).get(realm.text(key));
  return row === undefined ? undefined : wrapNode(realm, new XNode(node.table, row));
}

function names(realm: Realm, proxy: Crossing): Crossing {
  return realm.array(membersOf(heldBy(proxy) as XNode).keys());
}

export function wrapContainer(realm: Realm, type: ScriptClass<XNode>, node: XNode): Crossing {
  const traps = [member, names].map((trap) =>
    realm.once(trap, () => realm.sandbox.expose((proxy, key) => trap(realm, proxy, key))),
  );
  return tie(realm.use("container", realm.prototypeOf(type), ...traps), node);
}

export const ARRAY_MEMBERS: { getters: Members<XNode>; methods: Members<XNode> } = {
  getters: { length: (node) => membersOf(node).size },
  methods: { "@@iterator": (node, realm) => realm.iterator(new ItemList(node.children()).steps(realm)) },
};
