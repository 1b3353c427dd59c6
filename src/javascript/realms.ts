import type { SandboxScript } from "../sandbox/script.ts";
import type { CallContext } from "../xquery/context.ts";
import { type Series, SeriesSpoilt } from "../xquery/series.ts";
import { defineGlobals, type Run } from "./globals.ts";
import type { Repeatable } from "./modules/repeatable.ts";
import { Realm } from "./realm.ts";
import { SharedRealm } from "./shared-realm.ts";

/** A shared realm costs as much as ten others, and is lost when a run throws. So few are made. */
const RUNS_BETWEEN_NEW = 200;
const MAX_IDLE = 4;

interface Work {
  readonly context: CallContext;
  readonly prepare: (realm: Realm) => Run;
  readonly evaluate: (run: Run, module: Repeatable) => void;
}

/** Finds a realm for each run of one main module: a new one, or one that it shares with others in a series. */
export class Realms {
  private readonly script: SandboxScript;
  private readonly compileRepeatable: () => Repeatable | undefined;
  private repeatable: Repeatable | undefined;
  private mayShare = true;
  private runsUntilNew = 0;
  /** For each series that the module has run in, its realm there, if it has one yet. */
  private readonly bySeries = new WeakMap<Series, SharedRealm | undefined>();
  /** By user, from earlier series. V8 optimizes code anew in each realm. */
  private readonly idle = new Map<string | undefined, SharedRealm>();

  constructor(script: SandboxScript, compileRepeatable: () => Repeatable | undefined) {
    this.script = script;
    this.compileRepeatable = compileRepeatable;
  }

  run(series: Series | undefined, { context, prepare, evaluate }: Work): void {
    const shared = series && this.mayShare ? this.realmIn(series, context) : undefined;
    if (shared && !shared.isBusy) return shared.serve(context, prepare(shared), evaluate);
    const run = prepare(new Realm(context));
    defineGlobals(run.realm, () => run);
    evaluate(run, { script: this.script, hidden: [] });
  }

  private realmIn(series: Series, context: CallContext): SharedRealm | undefined {
    this.runsUntilNew--;
    const known = this.bySeries.get(series);
    if (known) return known;
    // A module that runs once in each series would never repay a new one.
    const mayCreate = this.bySeries.has(series) && this.runsUntilNew <= 0;
    const realm = this.idle.get(series.user) ?? (mayCreate ? this.create(context) : undefined);
    this.idle.delete(series.user);
    this.bySeries.set(series, realm);
    if (realm) series.atEnd(() => this.conclude(series, realm));
    return realm;
  }

  private create(context: CallContext): SharedRealm | undefined {
    this.runsUntilNew = RUNS_BETWEEN_NEW;
    this.repeatable ??= this.compileRepeatable();
    this.mayShare = this.repeatable !== undefined;
    const giveUp = (): never => {
      this.mayShare = false;
      throw new SeriesSpoilt();
    };
    return this.repeatable && new SharedRealm(context, this.repeatable, giveUp);
  }

  /** Whether the runs went as they would have in realms of their own. */
  private conclude({ user }: Series, realm: SharedRealm): boolean {
    const isIntact = realm.finish();
    if (!isIntact) this.mayShare = false;
    else if (!realm.isBusy && this.idle.size < MAX_IDLE) this.idle.set(user, realm);
    return isIntact;
  }
}
