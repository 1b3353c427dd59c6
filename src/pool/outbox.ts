// An evaluator posts lines to a file that the host reads in bulk. Unlike a buffer it survives the
// evaluator's death, and unlike the pipe it does not wake the host for each line.
import { randomUUID } from "node:crypto";
import { closeSync, fstatSync, ftruncateSync, openSync, readSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const MAX_BYTES_KEPT = 1024 * 1024;
const NEWLINE = 0x0a;

/** The host's end. The evaluator removes the file's name as soon as it has opened it. */
export class Outbox {
  readonly path = join(tmpdir(), `coppice-${randomUUID()}`);
  private readonly file = openSync(this.path, "wx+", 0o600);
  private position = 0;

  /** The whole lines posted since the last call. The evaluator must be waiting, or dead. */
  take(): string[] {
    const { size } = fstatSync(this.file);
    if (size === this.position) return [];
    const bytes = Buffer.allocUnsafe(size - this.position);
    readSync(this.file, bytes, 0, bytes.length, this.position);
    this.position = size > MAX_BYTES_KEPT ? 0 : size;
    if (this.position === 0) ftruncateSync(this.file);
    const end = bytes.lastIndexOf(NEWLINE);
    return end < 0 ? [] : bytes.toString("utf8", 0, end).split("\n");
  }

  close(): void {
    closeSync(this.file);
    rmSync(this.path, { force: true });
  }
}
