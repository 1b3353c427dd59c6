// A new realm costs many times what a short script does. So the runs of one module in a batch share one, on the
// assumption that they leave the built-in objects alone. Everything else is made afresh for each run.
import { createLedger, type LedgerAction } from "../sandbox/ledger.ts";
import type { Crossing } from "../sandbox/sandbox.ts";
import { scriptOf } from "../sandbox/script.ts";
import type { CallContext } from "../xquery/context.ts";
import { defineGlobals, type Run } from "./globals.ts";
import type { Repeatable } from "./modules/repeatable.ts";
import { Realm } from "./realm.ts";

export class SharedRealm extends Realm {
  readonly module: Repeatable;
  runs = 0;
  /** Something has reached for one of the module's hidden names. */
  wasMisled = false;
  private readonly ledger = this.sandbox.call(this.sandbox.run(scriptOf(createLedger)));
  private current: Run | undefined;
  private isOutOfSight = false;

  constructor(context: CallContext, module: Repeatable) {
    super(context);
    this.module = module;
    defineGlobals(this, () => this.current as Run);
    const touch = this.sandbox.expose(() => void (this.wasMisled = true));
    for (const name of module.hidden) this.use("defineAccessor", this.use("global"), name, touch);
    this.tell("open");
    this.tell(
      "note",
      this.iterator(() => undefined),
    );
  }

  begin(context: CallContext, run: Run): void {
    this.context = context;
    this.current = run;
    this.runs++;
  }

  /** Leaves no callback and no global for the next run. */
  end(): void {
    this.sandbox.settle();
    this.tidy();
  }

  /** Lets go of the latest run's data. */
  rest(): this {
    this.context = this.current = undefined as never;
    return this;
  }

  isAsNew(): boolean {
    this.tidy();
    // Code made from a string can declare a global that nothing lists.
    const isKnown = !this.isOutOfSight && !this.sandbox.hasEvaluatedText;
    return isKnown && !this.wasMisled && this.tell("isIntact") === true;
  }

  override once(key: object, make: () => Crossing): Crossing {
    return super.once(key, () => this.noted(make()));
  }

  /** The ledger cannot look at one without making all its members. Nor can a script change one without that. */
  override lazyObject(known: ReadonlySet<string>, make: (name: string) => Crossing): Crossing {
    const onComplete = (): void => void (this.isOutOfSight = true);
    const object = this.sandbox.lazyObject(known, (name) => this.noted(make(name)), onComplete);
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
