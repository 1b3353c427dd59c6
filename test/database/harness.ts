import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { checkDatabase } from "../../src/database/check.ts";
import { Committer } from "../../src/database/committer.ts";
import { runMerge } from "../../src/database/merge.ts";
import { DatabaseReader } from "../../src/database/reader.ts";
import { Transaction } from "../../src/database/transaction.ts";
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
    this.reader = new DatabaseReader(this.store, 2 ** 20);
  }

  /** Without `clean`, the committer gets no chance to tidy up, as after a crash. */
  async reopen(clean = true) {
    if (clean) await this.committer.close();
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
    const commit = (lock = undefined) =>
      this.committer.commit({ update: transaction.prepare(), lock }).finally(() => pin.release());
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
    return this.read((transaction) => checkDatabase(transaction.snapshot));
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

  async mergeAll() {
    for (let merge; (merge = await this.startMerge());) await merge.publish();
  }
}
