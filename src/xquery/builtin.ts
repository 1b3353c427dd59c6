import type { Item } from "../model/item.ts";
import type { CallContext } from "./context.ts";

/** Each effect is defined by what it forbids. A function with none may be moved, repeated or dropped. */
export type Effect =
  /** Depends on the statement's snapshot, which does not change while the statement runs. */
  | "reads-database"
  /** Makes the statement an update. Never moved, repeated or dropped. */
  | "updates"
  /** Two calls may give different values, or nodes or maps of different identity. Never hoisted. */
  | "non-deterministic"
  /** Reads a mutable value, such as a map:map. Never hoisted, nor moved across a side effect. */
  | "reads-mutable"
  /** Changes a mutable value or the world: map:put, xdmp:log, xdmp:spawn. Never moved, repeated or dropped. */
  | "side-effect";

/**
 * Arguments reach `run` converted to their declared types and unboxed, and it returns its result the same way.
 *
 * | declared                 | in JavaScript                                              |
 * | ------------------------ | ---------------------------------------------------------- |
 * | `T`                      | the value                                                  |
 * | `T?`                     | the value or `undefined`                                   |
 * | `T*`, `T+`               | a readonly array of values, which may be shared            |
 * | `empty-sequence()`       | nothing: the result is ignored                             |
 * | `xs:string`              | a string, also when given an xs:anyURI or a derived string |
 * | `xs:integer` or a subtype| a number, or a bigint beyond the safe range                |
 * | `xs:double`, `xs:double?`| a bare number; but `xs:double*` holds boxed items          |
 * | any other item type      | the `Item`; function items are coerced to a declared type  |
 *
 * An optional argument that was left out is not passed. Results are trusted, not checked.
 */
export interface Builtin {
  /** As XQuery declares it, with every parameter: `fn:abs($value as xs:numeric?) as xs:numeric?`. */
  readonly signature: string;
  /** How many of the last parameters may be left out. */
  readonly optional?: number;
  /** The last parameter may be repeated. */
  readonly variadic?: boolean;
  /** The last parameter may be left out, and is then this expression's value at the call. */
  readonly focus?: "." | "string(.)";
  /** Only this dialect has the function, and there it hides any other row of the same name and arity. */
  readonly dialect?: "1.0-ml" | "3.0";
  /**
   * JavaScript has every row, under its name in camel case, unless this says otherwise: false if only XQuery
   * has it; "only" if only JavaScript has it, where it hides the other rows of its name.
   */
  readonly javascript?: false | "only";
  /** Its own: a function that it is given is assumed to be called. */
  readonly effects: readonly Effect[];
  /** The execute privilege that a caller needs, by its URI or short name. */
  readonly privilege?: string;
  /** Its `item()*` parameters and result are `Loose`, so that it need not copy a long sequence. */
  readonly loose?: boolean;
  /** It can reach any declared function by name, so none is dropped as unused. */
  readonly findsFunctions?: boolean;
  /** With the option `result` in its last argument, it returns a future. */
  readonly future?: boolean;
  readonly doc: string;
  readonly run: (context: CallContext, ...args: never[]) => unknown;
  /** Like `run`, for JavaScript, which then reads the items only as it needs them. */
  readonly stream?: (context: CallContext, ...args: never[]) => LazyItems;
}

/** Each iteration starts afresh, and gives the same items. */
export interface LazyItems extends Iterable<Item> {
  /** Where the items can be counted without reading them. */
  count?(): number;
}

/** Every way of calling a row goes through its `run` or `stream`, so this is where its privilege is checked. */
export function builtin(definition: Builtin): Builtin {
  const { privilege, run, stream } = definition;
  if (privilege === undefined) return definition;
  const guarded =
    <Result>(call: (context: CallContext, ...args: never[]) => Result): typeof call =>
    (context, ...args) => {
      context.services.principal.require(privilege);
      return call(context, ...args);
    };
  return { ...definition, run: guarded(run), stream: stream && guarded(stream) };
}
