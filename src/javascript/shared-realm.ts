// A new realm costs many times what a short script does. So the runs of one module in a series share one, on the
// assumption that they leave the built-in objects alone. Everything else is made afresh for each run.
import { GUARD } from "../sandbox/guarded-writes.ts";
import { createLedger, type LedgerAction } from "../sandbox/ledger.ts";
import type { Crossing } from "../sandbox/sandbox.ts";
import { scriptOf } from "../sandbox/script.ts";
import type { CallContext } from "../xquery/context.ts";
import { defineGlobals, type Run } from "./globals.ts";
import type { Repeatable } from "./modules/repeatable.ts";
import { Realm } from "./realm.ts";

export class SharedRealm extends Realm {
  private readonly module: Repeatable;
  private readonly giveUp: () => never;
  private readonly ledger = this.sandbox.call(this.sandbox.run(scriptOf(createLedger)));
  private current: Run | undefined;

  /** `giveUp` ends a run that is about to do what only a realm of its own would get right. */
  constructor(context: CallContext, module: Repeatable, giveUp: () => never) {
    super(context);
    this.module = module;
    this.giveUp = giveUp;
    this.sandbox.beforeEvaluatingText = giveUp;
    defineGlobals(this, () => this.current as Run);
    // The global object would show that the names of the module are not on it.
    const trap = this.sandbox.expose(giveUp);
    for (const name of [...module.hidden, "globalThis"])
      this.use("defineAccessor", this.use("global"), name, trap);
    this.use("put", this.use("global"), GUARD, this.tell("guard", trap), false);
    this.sandbox.substitute = (script) => script.guarded ?? giveUp();
    this.tell("open");
    // Our iterators share a prototype that no global leads to.
    this.noted(this.iterator(() => undefined));
  }

  /** For good, once a run has thrown: it may have left callbacks behind. */
  get isBusy(): boolean {
    return this.current !== undefined;
  }

  serve(context: CallContext, run: Run, evaluate: (run: Run, module: Repeatable) => void): void {
    this.context = context;
    this.current = run;
    evaluate(run, this.module);
    this.sandbox.settle();
    this.tidy();
    this.current = undefined;
  }

  /** Ends a series, and tells whether the built-in objects are as they were made. */
  finish(): boolean {
    this.tidy();
    // It would keep the last run's documents alive.
    this.context = {} as CallContext;
    return this.tell("isIntact") === true;
  }

  override once(key: object, make: () => Crossing): Crossing {
    return super.once(key, () => this.noted(make()));
  }

  /** The ledger cannot look at one without making all its members. Nor can a script change one without that. */
  override lazyObject(known: ReadonlySet<string>, make: (name: string) => Crossing): Crossing {
    const object = this.sandbox.lazyObject(known, (name) => this.noted(make(name)), this.giveUp);
    this.tell("skip", object);
    return object;
  }

  private tidy(): void {
    this.use("makeLazyAgain");
    this.tell("tidy");
  }

  private noted(value: Crossing): Crossing {
    this.tell("note", value);
    return value;
  }

  private tell(action: LedgerAction, argument?: Crossing): Crossing {
    return this.sandbox.call(this.ledger, action, argument);
  }
}
