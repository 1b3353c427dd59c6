import type { CoppiceError } from "../../model/errors.ts";
import { discardSpare } from "../../pool/launch.ts";
import type { Pool } from "../../pool/pool.ts";
import type { Opening } from "../../store/place.ts";
import type { Owner as Claim, Store } from "../../store/store.ts";
import { type Connection, ConnectionLost, type Listener } from "../connection.ts";
import type { DataFolder } from "../data-folder.ts";
import { Host } from "../host.ts";
import { addressOf, removeSocket, socketAt } from "./address.ts";
import { dial, Guest } from "./guest.ts";
import { Owner } from "./owner.ts";
import { Reception } from "./reception.ts";

export interface Joining {
  readonly folder: DataFolder;
  readonly opening: Opening;
  readonly pool: Pool;
  readonly listener: Listener;
  /** Called when the connection to another process has ended, or this host has been evicted. */
  readonly onLost: (connection: Connection) => void;
}

/** Connects to the folder's owner, or becomes it. Throws ConnectionLost if that must be tried again. */
export function join(joining: Joining): Promise<Connection> {
  return tryToJoin(joining).catch((error: CoppiceError) => {
    throw error.code === "COPPICE-NOTOWNER" ? new ConnectionLost() : error;
  });
}

async function tryToJoin(joining: Joining): Promise<Connection> {
  const { folder, listener, onLost } = joining;
  const store = await folder.place.open(joining.opening);
  let owner: Owner | undefined;
  try {
    const claim = store.owner();
    const path = claim && socketAt(claim.address, folder.path);
    const socket = path && (await dial(path));
    if (socket) {
      discardSpare();
      const guest = new Guest(socket, listener);
      void guest.lost.then(() => onLost(guest));
      return guest;
    }
    owner = await takeOver(store, claim, joining);
    if (path) removeSocket(path);
    return owner;
  } finally {
    if (!owner) await store.close();
  }
}

async function takeOver(store: Store, previous: Claim | undefined, joining: Joining): Promise<Owner> {
  const { folder, pool, listener, onLost } = joining;
  const reception = new Reception();
  try {
    await reception.listen();
    if (!store.claim(previous, addressOf(reception.path, folder.path))) throw new ConnectionLost();
    const owner = new Owner(await Host.open(folder, store, pool), listener, reception);
    if (store.hosts.canLapse) store.broken.addEventListener("abort", () => onLost(owner));
    return owner;
  } catch (error) {
    reception.close();
    throw error;
  }
}
