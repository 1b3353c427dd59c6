import type { CoppiceError } from "../../model/errors.ts";
import { discardSpare } from "../../pool/launch.ts";
import type { Pool } from "../../pool/pool.ts";
import type { Opening } from "../../store/place.ts";
import type { Store } from "../../store/store.ts";
import { type Connection, ConnectionLost, type Listener } from "../connection.ts";
import type { DataFolder } from "../data-folder.ts";
import { Host } from "../host.ts";
import { claimOrDial } from "./claim.ts";
import { Guest } from "./guest.ts";
import { Owner } from "./owner.ts";
import { Reception } from "./reception.ts";

/** A service that refuses one write will often refuse the next. */
const REST_MILLISECONDS = 1000;

interface Joining {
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
    const way = await claimOrDial(store, folder.path);
    if (!way) throw new ConnectionLost();
    if (way instanceof Reception) return (owner = await takeOver(store, way, joining));
    discardSpare();
    const guest = new Guest(way, listener);
    void guest.lost.then(() => onLost(guest));
    return guest;
  } finally {
    if (!owner) await store.close();
  }
}

async function takeOver(store: Store, reception: Reception, joining: Joining): Promise<Owner> {
  const { folder, pool, listener, onLost } = joining;
  try {
    const host = await Host.open(folder, store, pool);
    // A session outlives a host that lapses. It joins again, and then needs receipts as a guest does.
    const { canLapse } = store.hosts;
    const owner = new Owner(host, listener, reception, canLapse);
    if (canLapse)
      store.broken.addEventListener("abort", () => rejoin(host, joining.opening, () => onLost(owner)));
    return owner;
  } catch (error) {
    reception.close();
    throw error;
  }
}

function rejoin(host: Host, { signal }: Opening, onLost: () => void): void {
  const { code, message } = host.store.broken.reason as CoppiceError;
  if (signal?.aborted) return;
  host.logSafely({ level: "warning", message: `${message}. It stops its work, and joins again` }, undefined);
  if (code === "COPPICE-NOTOWNER") onLost();
  else setTimeout(onLost, REST_MILLISECONDS).unref();
}
