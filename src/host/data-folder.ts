import { appendFileSync, mkdirSync, readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { CoppiceError } from "../model/errors.ts";
import { storeExists } from "../store/folder.ts";
import { logFile, LOGS, rotateLog, type Rotation } from "./log-rotation.ts";

export function noFolderError(path: string): CoppiceError {
  return new CoppiceError(
    "COPPICE-NODATA",
    `There is no data folder at ${path}. Name another with --data, or create this one by loading documents`,
  );
}

/** A data folder, which is made only when something is written. */
export class DataFolder {
  readonly path: string;
  private readonly onCreate: (path: string) => void;
  private dayOfLastEntry: string | undefined;

  constructor(path: string, onCreate: (path: string) => void) {
    if (/^[a-z][a-z0-9+.-]+:\/\//i.test(path)) {
      throw new CoppiceError("COPPICE-UNSUPPORTED", "Data can only be kept in a folder, not at a URL");
    }
    this.path = resolve(path);
    this.onCreate = onCreate;
  }

  /** An empty folder is a new database. One that holds other things was probably named by mistake. */
  get exists(): boolean {
    if (storeExists(this.path)) return true;
    try {
      return readdirSync(this.path).every((name) => name === LOGS);
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code === "ENOENT") return false;
      throw code === "ENOTDIR" ? new CoppiceError("COPPICE-NODATA", `${this.path} is not a folder`) : error;
    }
  }

  create(): void {
    if (this.exists) return;
    if (mkdirSync(this.path, { recursive: true, mode: 0o700 }) !== undefined) this.onCreate(this.path);
  }

  /** The file is opened for each entry, so that it can be rotated or removed at any time. */
  appendToLog(lines: string, rotation?: Rotation): void {
    const file = logFile(this.path);
    const now = new Date();
    if (rotation && now.toDateString() !== this.dayOfLastEntry) rotateLog(this.path, rotation, now);
    if (rotation) this.dayOfLastEntry = now.toDateString();
    try {
      appendFileSync(file, lines, { mode: 0o600 });
    } catch {
      this.create();
      mkdirSync(join(this.path, LOGS), { recursive: true, mode: 0o700 });
      appendFileSync(file, lines, { mode: 0o600 });
    }
  }
}
