// A new realm costs many times what a short script does. So the runs of one module in a batch share one, on the
// assumption that they leave the built-in objects alone. Everything else is made afresh for each run.
import { createLedger, type LedgerAction } from "../sandbox/ledger.ts";
import type { Crossing } from "../sandbox/sandbox.ts";
import { scriptOf } from "../sandbox/script.ts";
import type { CallContext } from "../xquery/context.ts";
import { defineGlobals, type Run } from "./globals.ts";
import { Realm } from "./realm.ts";

export class SharedRealm extends Realm {
  private readonly ledger = this.sandbox.call(this.sandbox.run(scriptOf(createLedger)));
  private current: Run | undefined;
  private runs = 0;
  /** A run did not see all that it would have seen in a realm of its own. */
  private wasMisled = false;
  private isOutOfSight = false;

  /** `hidden` names what the module would declare globally, but here declares in a block. */
  constructor(context: CallContext, hidden: readonly string[]) {
    super(context);
    defineGlobals(this, () => this.current as Run);
    const touch = this.sandbox.expose(() => void (this.wasMisled = true));
    for (const name of hidden) this.use("defineAccessor", this.use("global"), name, touch);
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
    this.tell("tidy");
  }

  /** Whether every run so far went as it would have in a realm of its own. */
  wasFaithful(): boolean {
    return this.runs === 1 ? !this.wasMisled : this.isAsNew();
  }

  isAsNew(): boolean {
    this.tell("tidy");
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

  private noted(value: Crossing): Crossing {
    this.tell("note", value);
    return value;
  }

  private tell(action: LedgerAction, argument?: Crossing): Crossing {
    return this.sandbox.call(this.ledger, action, argument);
  }
}
