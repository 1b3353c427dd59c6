import { mkdtempSync, rmdirSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { CoppiceError } from "../../model/errors.ts";

const IS_WINDOWS = process.platform === "win32";
const PREFIX = "coppice-";
const SOCKET_NAME = "owner.sock";
/** A socket's whole path must fit in about 100 bytes. */
const MAX_PARENT_BYTES = 70;

/** What an owner records with its claim. */
interface Address {
  readonly socket: string;
  /** Tells the folder from a copy of it, whose claim names the owner of the original. */
  readonly folder: string;
}

/** A path in a new folder that only this user can enter. The data folder's own path may be too long. */
export function newSocketPath(): string {
  if (IS_WINDOWS) return `\\\\.\\pipe\\${PREFIX}${crypto.randomUUID()}`;
  const parent = Buffer.byteLength(tmpdir()) <= MAX_PARENT_BYTES ? tmpdir() : "/tmp";
  return join(mkdtempSync(join(parent, PREFIX)), SOCKET_NAME);
}

export function removeSocket(socket: string): void {
  if (basename(socket) !== SOCKET_NAME || !basename(dirname(socket)).startsWith(PREFIX)) return;
  try {
    rmSync(socket, { force: true });
    rmdirSync(dirname(socket));
  } catch {
    // Another process has removed it already.
  }
}

export function addressOf(socket: string, folder: string): string {
  return JSON.stringify({ socket, folder: identityOf(folder) } satisfies Address);
}

/** The socket at which the owner of this folder listens if it is alive. */
export function socketAt(address: string, folder: string): string | undefined {
  const { socket, folder: identity } = JSON.parse(address) as Address;
  if (identity !== identityOf(folder)) return undefined;
  if (IS_WINDOWS) return socket;
  const parent = statSync(dirname(socket), { throwIfNoEntry: false });
  if (!parent) return undefined;
  // The names in the temporary folder are open to anyone once they are free.
  if ([process.getuid?.(), statSync(folder).uid, 0].includes(parent.uid)) return socket;
  throw new CoppiceError(
    "COPPICE-INUSE",
    `Another user has ${folder} open. If that process has ended, remove ${dirname(socket)}`,
  );
}

function identityOf(folder: string): string {
  const { dev, ino } = statSync(folder, { bigint: true });
  return `${dev}:${ino}`;
}
