// Which files of the watched folder are ready to be taken. It is polled, which works on network file systems too.
import { readdirSync, type Stats, statSync } from "node:fs";
import { join } from "node:path";
import { isHidden } from "../../host/load/walk.ts";
import { CoppiceError } from "../../model/errors.ts";
import { asCoppiceError } from "../../pool/error-report.ts";

/** A file is still when it has not changed for this long. */
const STILL_MILLISECONDS = 300;

export const ERROR_SUFFIX = ".error.txt";
/** Of downloads and editors. macOS saves through a name that ends in .sb- and an id. */
const TEMPORARY =
  /^[~#]|(~|___jb_(tmp|old)___|\.(tmp|temp|bak|part|partial|filepart|crdownload|download|swp|sb-\w+-\w+))$/i;
/** The root of a volume has it, and only the system may read it. */
const SYSTEM_FOLDER = "lost+found";

/** One state of a file. A file that changes becomes another arrival. */
export interface Arrival {
  /** Below the watched folder. */
  readonly name: string;
  readonly path: string;
  readonly stats: Stats;
  readonly seenAt: number;
  /** It is not taken before this time. */
  readyAt: number;
  isInHand: boolean;
}

export class Inbox {
  private readonly folder: string;
  private readonly excluded: readonly string[];
  private readonly onUnreadable: (path: string, error: CoppiceError) => void;
  private readonly unreadable = new Set<string>();
  private arrivals = new Map<string, Arrival>();

  /** `excluded` are paths to leave alone. `onUnreadable` is told once of each file or subfolder that it cannot look at. */
  constructor(folder: string, excluded: readonly string[], onUnreadable: Inbox["onUnreadable"]) {
    this.onUnreadable = onUnreadable;
    this.folder = folder;
    this.excluded = excluded;
  }

  get isEmpty(): boolean {
    return [...this.arrivals.values()].every(({ readyAt }) => readyAt === Infinity);
  }

  /** Reads the folder again, and returns the files that are ready, by name. */
  scan(): Arrival[] {
    const now = Date.now();
    const arrivals = new Map([...this.arrivals].filter(([, { isInHand }]) => isInHand));
    for (const name of this.namesIn("")) {
      const arrival = arrivals.get(name) ?? this.look(name, now);
      if (arrival) arrivals.set(name, arrival);
    }
    this.arrivals = arrivals;
    return [...arrivals.values()].filter(({ isInHand, readyAt }) => !isInHand && readyAt <= now);
  }

  forget({ name }: Arrival): void {
    this.arrivals.delete(name);
  }

  /** The file is not taken before this time, unless it changes. */
  putBack(arrival: Arrival, readyAt: number): void {
    arrival.readyAt = readyAt;
    arrival.isInHand = false;
  }

  private look(name: string, now: number): Arrival | undefined {
    const path = join(this.folder, name);
    const stats = this.ifReadable(path, () => statSync(path));
    if (!stats?.isFile()) return undefined;
    const known = this.arrivals.get(name);
    if (known && isSame(known.stats, stats)) return known;
    const changedAt = known ? now : Math.min(now, stats.mtimeMs);
    return { name, path, stats, seenAt: now, readyAt: changedAt + STILL_MILLISECONDS, isInHand: false };
  }

  private namesIn(below: string): string[] {
    const entries = readdirSync(join(this.folder, below), { withFileTypes: true }).sort((a, b) =>
      a.name < b.name ? -1 : 1,
    );
    return entries.flatMap((entry) => {
      const name = join(below, entry.name);
      const path = join(this.folder, name);
      const isSkipped =
        isHidden(entry.name) ||
        TEMPORARY.test(entry.name) ||
        name.endsWith(ERROR_SUFFIX) ||
        entry.name === SYSTEM_FOLDER ||
        this.excluded.includes(path);
      if (isSkipped) return [];
      return entry.isDirectory() ? (this.ifReadable(path, () => this.namesIn(name)) ?? []) : [name];
    });
  }

  /** What cannot be read keeps no other file waiting, and is tried again in each scan. */
  private ifReadable<Value>(path: string, read: () => Value): Value | undefined {
    try {
      return read();
    } catch (thrown) {
      const isMissing = (thrown as NodeJS.ErrnoException).code === "ENOENT";
      // Bytes that are not UTF-8 are listed as U+FFFD, and no file opens by that name. Any other has just left.
      if (this.unreadable.has(path) || (isMissing && !path.includes("\ufffd"))) return undefined;
      this.unreadable.add(path);
      this.onUnreadable(
        path,
        isMissing
          ? new CoppiceError("COPPICE-IO", "Its name is not in UTF-8. Rename it")
          : asCoppiceError(thrown),
      );
      return undefined;
    }
  }
}

export function hasChanged({ path, stats }: Pick<Arrival, "path" | "stats">): boolean {
  try {
    return !isSame(stats, statSync(path));
  } catch {
    return true;
  }
}

function isSame(a: Stats, b: Stats): boolean {
  return a.ino === b.ino && a.size === b.size && a.mtimeMs === b.mtimeMs;
}
