import type { SandboxScript } from "../sandbox/script.ts";
import type { CallContext } from "../xquery/context.ts";
import { type Series, SeriesSpoilt } from "../xquery/series.ts";
import { defineGlobals, type Run } from "./globals.ts";
import type { Repeatable } from "./modules/repeatable.ts";
import { Realm } from "./realm.ts";
import { SharedRealm } from "./shared-realm.ts";

/** A shared realm costs as much as three others, so a series gets a new one only at this run. */
const FIRST_SHARED_RUN = 3;

interface Work {
  readonly context: CallContext;
  readonly prepare: (realm: Realm) => Run;
  readonly evaluate: (run: Run, module: Repeatable) => void;
}

/** A module's part in a series. */
interface Part {
  runs: number;
  realm?: SharedRealm;
}

/** Finds a realm for each run of one main module: a new one, or one that it shares with others in a series. */
export class Realms {
  private readonly script: SandboxScript;
  private readonly compileRepeatable: () => Repeatable | undefined;
  private repeatable: Repeatable | undefined;
  private mayShare = true;
  private readonly parts = new WeakMap<Series, Part>();
  /** From an earlier series. V8 optimizes code anew in each realm. */
  private idle: { readonly user: string | undefined; readonly realm: SharedRealm } | undefined;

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
    const part = this.parts.get(series) ?? { runs: 0 };
    this.parts.set(series, part);
    if (part.realm) return part.realm;
    const realm =
      this.takeIdle(series) ?? (++part.runs < FIRST_SHARED_RUN ? undefined : this.create(context));
    if (realm) series.atEnd(() => this.conclude(series, realm));
    return (part.realm = realm);
  }

  private takeIdle({ user }: Series): SharedRealm | undefined {
    const { idle } = this;
    if (!idle || idle.user !== user) return undefined;
    this.idle = undefined;
    return idle.realm;
  }

  private create(context: CallContext): SharedRealm | undefined {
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
    else if (!realm.isBusy) this.idle = { user, realm };
    return isIntact;
  }
}
