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

/** Finds a realm for each run of one main module: a new one, or one that it shares with others in batches. */
export class Realms {
  private readonly script: SandboxScript;
  private readonly compileRepeatable: () => Repeatable | undefined;
  private repeatable: Repeatable | undefined;
  private mayShare = true;
  /** The batches that the module has run in, and the realm that is ready for its next run there. */
  private readonly ready = new WeakMap<Batch, SharedRealm | undefined>();
  /** From an earlier batch. V8 optimizes code anew in each realm. */
  private idle: { readonly user: string | undefined; readonly realm: SharedRealm } | undefined;

  constructor(script: SandboxScript, compileRepeatable: () => Repeatable | undefined) {
    this.script = script;
    this.compileRepeatable = compileRepeatable;
  }

  run(batch: Batch | undefined, work: Work): void {
    const realm = batch && this.mayShare ? this.sharedRealm(batch, work.context) : undefined;
    if (batch && realm) return this.runShared(batch, realm, work);
    const run = work.prepare(new Realm(work.context));
    defineGlobals(run.realm, () => run);
    work.evaluate(run, { script: this.script, hidden: [] });
  }

  private sharedRealm(batch: Batch, context: CallContext): SharedRealm | undefined {
    const isFirstRun = !this.ready.has(batch);
    const used = this.ready.get(batch);
    // A run that throws may leave callbacks behind, so only one that ends makes its realm ready again.
    this.ready.set(batch, undefined);
    if (used) return used;
    let realm = this.idle?.user === batch.user ? this.idle?.realm : undefined;
    this.idle = undefined;
    // A new one does not pay for a single run.
    if (!realm && !isFirstRun) realm = this.newSharedRealm(context);
    if (realm) batch.assume(() => this.conclude(batch, realm));
    return realm;
  }

  private newSharedRealm(context: CallContext): SharedRealm | undefined {
    this.repeatable ??= this.compileRepeatable();
    this.mayShare = this.repeatable !== undefined;
    return this.repeatable && new SharedRealm(context, this.repeatable);
  }

  private runShared(batch: Batch, realm: SharedRealm, { context, prepare, evaluate }: Work): void {
    const run = prepare(realm);
    realm.begin(context, run);
    evaluate(run, realm.module);
    realm.end();
    this.ready.set(batch, realm);
    // Most modules that change a built-in do so every time. This finds them before a batch is lost.
    if (realm.runs === 1) this.mayShare = realm.isAsNew();
  }

  /** Whether the batch's runs went as they would have in realms of their own. */
  private conclude(batch: Batch, realm: SharedRealm): boolean {
    if (!realm.isAsNew()) {
      this.mayShare = false;
      return realm.runs === 1 && !realm.wasMisled;
    }
    if (this.ready.get(batch) === realm) this.idle = { user: batch.user, realm: realm.rest() };
    return true;
  }
}
