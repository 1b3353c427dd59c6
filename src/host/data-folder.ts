import { appendFileSync, mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { CoppiceError } from "../model/errors.ts";
import { type Place, placeOf } from "../store/place.ts";
import { logFile, LOGS, rotateLog, type Rotation } from "./log-rotation.ts";

export function noFolderError(path: string): CoppiceError {
  return new CoppiceError(
    "COPPICE-NODATA",
    `There is no data folder at ${path}. Name another with --data, or create this one by loading documents`,
  );
}

/** A data folder, which is made only when something is written. */
export class DataFolder {
  readonly place: Place;
  /** On this machine, wherever the store is. */
  readonly path: string;
  private readonly onCreate: (path: string) => void;
  private dayOfLastEntry: string | undefined;

  constructor(data: string, onCreate: (path: string) => void) {
    this.place = placeOf(data);
    this.path = this.place.folder;
    this.onCreate = onCreate;
  }

  /** An empty folder is a new database. One that holds other things was probably named by mistake. */
  get exists(): boolean {
    if (this.place.mayExist()) return true;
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
