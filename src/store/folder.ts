import { existsSync } from "node:fs";
import { join } from "node:path";

export function storeFile(folder: string): string {
  return join(folder, "store.mdb");
}

export function storeExists(folder: string): boolean {
  return existsSync(storeFile(folder));
}
