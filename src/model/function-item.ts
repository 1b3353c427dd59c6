import type { QName } from "./atomic/qname.ts";
import type { Sequence } from "./item.ts";
import type { Signature } from "./sequence-type.ts";

export type FunctionBody = (...args: Sequence[]) => Sequence;

/** Maps and arrays have the same four members, so any `Callable` is called alike. */
export class FunctionItem {
  readonly family = "function";
  readonly name: QName | undefined;
  readonly signature: Signature;
  /** Converts its own arguments to the parameter types. The caller checks only their number. */
  readonly call: FunctionBody;

  constructor(name: QName | undefined, signature: Signature, call: FunctionBody) {
    this.name = name;
    this.signature = signature;
    this.call = call;
  }

  get arity(): number {
    return this.signature.parameters.length;
  }
}
