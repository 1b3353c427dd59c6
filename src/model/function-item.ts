import type { QName } from "./atomic/qname.ts";
import type { Callable, Sequence } from "./item.ts";
import { type Loose, toSequence } from "./loose.ts";
import type { Signature } from "./sequence-type.ts";

export type FunctionBody = (...args: Loose[]) => Loose;

/** The body for a function that wants each argument as an array. */
export function onSequences(body: (...args: Sequence[]) => Loose): FunctionBody {
  return (...args) => body(...args.map(toSequence));
}

/** How to make a function again in another process. */
export type Recipe =
  | {
      /** JSON with the source of the program that made it. */
      readonly listing: string;
      /** JSON that says where in that program. */
      readonly entry: string;
      /** The variables that it uses, by Clark name. */
      readonly captured: ReadonlyMap<string, Sequence>;
    }
  | { readonly callee: Callable; readonly args: readonly (Sequence | undefined)[] };

export interface FunctionOrigin {
  /** Whether its code has a call that updates. */
  readonly isUpdate: boolean;
  recipe(): Recipe;
}

/** Maps and arrays have the same members, so any `Callable` is called alike. */
export class FunctionItem {
  readonly family = "function";
  readonly name: QName | undefined;
  readonly signature: Signature;
  readonly arity: number;
  /** Converts its own arguments to the parameter types. The caller checks only their number. */
  readonly invoke: FunctionBody;
  /** Absent for one that XQuery code did not make. */
  readonly origin: FunctionOrigin | undefined;

  constructor(name: QName | undefined, signature: Signature, invoke: FunctionBody, origin?: FunctionOrigin) {
    this.origin = origin;
    this.name = name;
    this.signature = signature;
    this.arity = signature.parameters.length;
    this.invoke = invoke;
  }

  call(...args: Sequence[]): Sequence {
    return toSequence(this.invoke(...args));
  }
}
