import type { Socket } from "node:net";
import type { Store } from "../../store/store.ts";
import { addressOf, removeSocket, socketAt } from "./address.ts";
import { dial } from "./guest.ts";
import { Reception } from "./reception.ts";

/**
 * Claims the folder, and returns where others now find this process; or else a connection to the folder's living owner.
 * Nothing if another process has claimed it meanwhile.
 */
export async function claimOrDial(store: Store, folder: string): Promise<Reception | Socket | undefined> {
  const previous = store.owner();
  const path = previous && socketAt(previous.address, folder);
  const socket = path && (await dial(path));
  if (socket) return socket;
  const reception = new Reception();
  let isOwner = false;
  try {
    await reception.listen();
    isOwner = store.claim(previous, addressOf(reception.path, folder));
    if (isOwner && path) removeSocket(path);
    return isOwner ? reception : undefined;
  } finally {
    if (!isOwner) reception.close();
  }
}
