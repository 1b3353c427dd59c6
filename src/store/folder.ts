import { chmodSync, closeSync, existsSync, fsyncSync, openSync, readdirSync } from "node:fs";
import { join } from "node:path";

export function storeFile(folder: string): string {
  return join(folder, "store.mdb");
}

/** Where LMDB keeps its locks and its table of readers. */
export function lockOf(file: string): string {
  return `${file}-lock`;
}

export function storeExists(folder: string): boolean {
  return existsSync(storeFile(folder));
}

/** Makes a file, or the names in a folder, durable. Windows cannot sync what is open only for reading. */
export function syncPath(path: string): void {
  if (process.platform === "win32") return;
  const descriptor = openSync(path, "r");
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** The store holds users' credentials, and the folder may have been made by hand or by an earlier release. */
export function keepPrivate(folder: string): void {
  try {
    chmodSync(folder, 0o700);
    for (const file of readdirSync(folder, { withFileTypes: true }))
      if (file.isFile()) chmodSync(join(folder, file.name), 0o600);
  } catch {
    // It is someone else's, who has chosen to share it, or its file system has no such modes.
  }
}
