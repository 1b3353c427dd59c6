import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { runBuild } from "../../src/database/build.ts";
import { checkDatabase } from "../../src/database/check/check.ts";
import { Committer } from "../../src/database/committer.ts";
import { requireDatabase, withDatabase } from "../../src/database/config/configuration.ts";
import { DATABASE_PROPERTIES } from "../../src/database/config/database-properties.ts";
import { readGiven } from "../../src/database/config/property.ts";
import { runMerge } from "../../src/database/merge.ts";
import { DatabaseReader } from "../../src/database/reader.ts";
import { Transaction } from "../../src/database/transaction.ts";
import { compileIndexPath } from "../../src/functions/index-paths.ts";
import { builtins } from "../../src/functions/index.ts";
import { openStore } from "../../src/store/lmdb-store.ts";

/** A real store with its committer and a reader in this process, so that a test decides how steps interleave. */
export class TestDatabase {
  folder = mkdtempSync(join(tmpdir(), "coppice-database-"));
  store;
  committer;
  reader;

  constructor() {
    this.open();
  }

  open() {
    this.store = openStore(this.folder);
    this.store.claim(this.store.owner(), "test");
    this.committer = new Committer(this.store);
    // Small enough that parts are evicted.
    this.reader = new DatabaseReader(this.store, (path) => compileIndexPath(path, builtins), 2 ** 20);
  }

  /** Without `clean`, the committer gets no chance to tidy up, as after a crash. */
  async reopen(clean = true) {
    if (clean) await this.committer.collectGarbage();
    await this.store.close();
    this.open();
  }

  async destroy() {
    await this.store.close();
    rmSync(this.folder, { recursive: true });
  }

  begin() {
    const pin = this.committer.pin();
    const transaction = new Transaction(() => this.reader.snapshot(pin.snapshot, "Documents"), {
      update: true,
    });
    const commit = (party = undefined) =>
      this.committer.commit({ update: transaction.prepare(), party }).finally(() => pin.release());
    return { transaction, commit, release: () => pin.release() };
  }

  update(change) {
    const { transaction, commit } = this.begin();
    change(transaction);
    return commit();
  }

  read(look) {
    const { transaction, release } = this.begin();
    try {
      return look(transaction);
    } finally {
      release();
    }
  }

  check() {
    return this.read((transaction) => checkDatabase(transaction.snapshot, this.store));
  }

  /** Runs the merge that is due, if any, up to the point of publishing it. */
  async startMerge() {
    const merge = this.committer.startMerge();
    if (!merge) return undefined;
    const { parts, ...result } = runMerge(this.reader, merge.job, (staged) => void merge.stage(staged));
    // As a large merge would.
    await merge.stage(parts.slice(0, 1));
    return {
      publish: () => merge.publish({ ...result, parts: parts.slice(1) }),
      abandon: () => merge.abandon(),
    };
  }

  configure(given) {
    const { configuration } = this.committer;
    const properties = readGiven(DATABASE_PROPERTIES, given, "The test");
    const database = { ...requireDatabase(configuration, "Documents"), properties };
    return this.update((transaction) => transaction.configure(withDatabase(configuration, database)));
  }

  /** Runs the build of a column that is due, if any, up to the point of publishing it. */
  startBuild() {
    const build = this.committer.startBuild();
    if (!build) return undefined;
    const result = runBuild(this.reader, build.job, (staged) => void build.stage(staged));
    return { publish: () => build.publish(result), abandon: () => build.abandon() };
  }

  async buildAll() {
    for (let build; (build = this.startBuild());) await build.publish();
  }

  async mergeAll() {
    for (let merge; (merge = await this.startMerge());) await merge.publish();
  }
}
