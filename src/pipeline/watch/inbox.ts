// Which files of the watched folder are ready to be taken. It is polled, which works on network file systems too.
import { readdirSync, type Stats, statSync } from "node:fs";
import { join } from "node:path";

/** A file is still when it has not changed for this long. */
const STILL_MILLISECONDS = 300;

export const ERROR_SUFFIX = ".error.txt";
const HIDDEN_OR_TEMPORARY = /^[.~#]|(~|\.(tmp|temp|part|partial|filepart|crdownload|download|swp))$/i;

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
  private readonly onMisnamed: (path: string) => void;
  private readonly misnamed = new Set<string>();
  private arrivals = new Map<string, Arrival>();

  /** `excluded` are paths to leave alone. `onMisnamed` is told once of each path that is not UTF-8. */
  constructor(folder: string, excluded: readonly string[], onMisnamed: (path: string) => void) {
    this.onMisnamed = onMisnamed;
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
    const stats = statIfReadable(path);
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
      const isSkipped =
        HIDDEN_OR_TEMPORARY.test(entry.name) ||
        name.endsWith(ERROR_SUFFIX) ||
        this.excluded.includes(join(this.folder, name));
      if (isSkipped || this.isMisnamed(join(this.folder, name))) return [];
      return entry.isDirectory() ? this.namesInSubfolder(name) : [name];
    });
  }

  /** Bytes that are not UTF-8 are listed as U+FFFD, and no file opens by that name. */
  private isMisnamed(path: string): boolean {
    if (!path.includes("\ufffd") || statIfReadable(path)) return false;
    if (!this.misnamed.has(path)) this.onMisnamed(path);
    this.misnamed.add(path);
    return true;
  }

  /** One that cannot be read, such as lost+found, keeps no other file waiting. */
  private namesInSubfolder(name: string): string[] {
    try {
      return this.namesIn(name);
    } catch {
      return [];
    }
  }
}

export function hasChanged({ path, stats }: Pick<Arrival, "path" | "stats">): boolean {
  const now = statIfReadable(path);
  return !now || !isSame(stats, now);
}

function isSame(a: Stats, b: Stats): boolean {
  return a.ino === b.ino && a.size === b.size && a.mtimeMs === b.mtimeMs;
}

function statIfReadable(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}
