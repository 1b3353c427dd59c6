import type { SandboxScript } from "../sandbox/script.ts";
import type { Batch } from "../xquery/batch.ts";
import type { CallContext } from "../xquery/context.ts";
import { defineGlobals, type Run } from "./globals.ts";
import type { Repeatable } from "./modules/repeatable.ts";
import { Realm } from "./realm.ts";
import { SharedRealm } from "./shared-realm.ts";

interface Work {
  readonly context: CallContext;
  readonly prepare: (realm: Realm) => Run;
  readonly evaluate: (run: Run, module: Repeatable) => void;
}

/** Finds a realm for each run of one main module: a new one, or one that it shares with others of its batch. */
export class Realms {
  private readonly script: SandboxScript;
  private readonly compileRepeatable: () => Repeatable | undefined;
  private repeatable: Repeatable | undefined;
  private mayShare = true;
  /** The batches that the module has run in, and the realm that is ready for its next run there. */
  private readonly ready = new WeakMap<Batch, SharedRealm | undefined>();

  constructor(script: SandboxScript, compileRepeatable: () => Repeatable | undefined) {
    this.script = script;
    this.compileRepeatable = compileRepeatable;
  }

  run(batch: Batch | undefined, work: Work): void {
    // Sharing does not pay for a single run.
    if (batch && this.ready.has(batch) && this.mayShare) {
      this.repeatable ??= this.compileRepeatable();
      if (this.repeatable) return this.runShared(batch, this.repeatable, work);
      this.mayShare = false;
    }
    if (batch) this.ready.set(batch, undefined);
    const run = work.prepare(new Realm(work.context));
    defineGlobals(run.realm, () => run);
    work.evaluate(run, { script: this.script, hidden: [] });
  }

  private runShared(batch: Batch, module: Repeatable, { context, prepare, evaluate }: Work): void {
    const used = this.ready.get(batch);
    const realm = used ?? new SharedRealm(context, module.hidden);
    if (!used) batch.assume(() => realm.wasFaithful() || (this.mayShare = false));
    // A run that throws may leave callbacks behind, so its realm is not ready again.
    this.ready.set(batch, undefined);
    const run = prepare(realm);
    realm.begin(context, run);
    evaluate(run, module);
    realm.end();
    // Most modules that change a built-in do so every time. This finds them before a batch is lost.
    if (used || realm.isAsNew()) this.ready.set(batch, realm);
    else this.mayShare = false;
  }
}
