import { types } from "node:util";
import { constants, type Context, createContext, Script } from "node:vm";
import { itemText } from "../formats/serialize/item-text.ts";
import { CoppiceError, messageWithPlace } from "../model/errors.ts";
import { formatString } from "../xquery/runtime/error-element.ts";
import { isCatchable, locatedError } from "../xquery/runtime/errors.ts";
import { hardenHost, isHostOverflow, mayScriptsRun, withoutStackHook } from "./host-realm.ts";
import { createKernel, type Kernel } from "./kernel.ts";
import { takeRejections, trackRejections } from "./rejections.ts";
import { JAVASCRIPT_ERROR, locate, SandboxScript, scriptOf } from "./script.ts";

declare const opaque: unique symbol;

/** An object inside a sandbox. The host may keep it and hand it back, but must never read, convert or call it. */
export interface Opaque {
  readonly [opaque]: true;
}

export type Primitive = string | number | bigint | boolean | null | undefined;
export type Crossing = Primitive | Opaque;

const QUIETLY = { displayErrors: false };
const CONTEXT_OPTIONS = {
  codeGeneration: { strings: false, wasm: false },
  // A queue of its own, so that no promise of a script is served after its request.
  microtaskMode: "afterEvaluate",
} as const;

/** A fresh JavaScript world that holds only the language's own globals. Every method throws CoppiceErrors. */
export class Sandbox {
  /** Called when a script uses `eval` or `Function`. */
  beforeEvaluatingText: (() => void) | undefined;
  /** Gives what is run in place of a user's script. */
  substitute = (script: SandboxScript): SandboxScript => script;
  private readonly context: Context;
  private readonly kernel: Kernel;
  private readonly scripts = new Map<string, SandboxScript>();
  /** An error keeps its identity however often it crosses. */
  private readonly insideErrors = new WeakMap<CoppiceError, unknown>();
  private readonly outsideErrors = new WeakMap<object, CoppiceError>();
  /** What an exposed function threw that a query could not catch. Nor can a script recover from it. */
  private fatal: { readonly error: unknown } | undefined;

  constructor() {
    hardenHost();
    this.context = createContext(constants.DONT_CONTEXTIFY, CONTEXT_OPTIONS);
    this.kernel = (scriptOf(createKernel).runInContext(this.context) as typeof createKernel)();
    trackRejections(this.kernel.promisePrototype);
    const evaluate = (text: Crossing): Crossing => {
      this.beforeEvaluatingText?.();
      return typeof text === "string" ? this.run(new SandboxScript({ uri: "<eval>", text })) : undefined;
    };
    this.kernel.confine(this.expose(evaluate) as never, this.kernel.expose(mayScriptsRun));
  }

  /** Returns the value of the script's last expression. A `Script` is our own code, from `scriptOf`. */
  run(script: SandboxScript | Script): Crossing {
    if (script instanceof Script) return this.enter(() => script.runInContext(this.context, QUIETLY));
    const substitute = this.substitute(script);
    this.scripts.set(script.source.uri, substitute);
    return this.run(substitute.compiled);
  }

  call(target: Crossing, ...args: Crossing[]): Crossing {
    return this.enter(() => this.kernel.call(target, ...args));
  }

  /** Copies bytes into a Uint8Array that was made inside. That runs none of a script's code. */
  writeBytes(target: Crossing, bytes: Uint8Array): void {
    Uint8Array.prototype.set.call(target, bytes);
  }

  /** The other way. Anything but a Uint8Array has no bytes. */
  readBytes(source: Crossing): Buffer {
    return Buffer.from(new Uint8Array(types.isUint8Array(source) ? source : []).buffer);
  }

  /** Runs the callbacks of promises that are settled. A rejection that nothing handles is an error. */
  settle(): void {
    // They are run after any script, and this one only names a function.
    this.run(scriptOf(createKernel));
    for (const reason of takeRejections(this.kernel.promisePrototype)) {
      this.enter(() => {
        throw reason;
      });
    }
  }

  /** Makes a function that scripts can call. They can pass it anything, and can catch its CoppiceErrors. */
  expose(implementation: (...args: Crossing[]) => Crossing | void): Opaque {
    const guarded = (...args: unknown[]): unknown => {
      try {
        if (this.fatal) throw this.fatal.error;
        return implementation(...(args as Crossing[]));
      } catch (error) {
        return this.kernel.failWith(this.toInside(error));
      }
    };
    return this.enter(() => this.kernel.expose(guarded)) as Opaque;
  }

  /** An object of hundreds of members costs a script only those that it uses, until it does more than read one. */
  lazyObject(known: ReadonlySet<string>, make: (name: string) => Crossing, onComplete?: () => void): Opaque {
    const member = this.expose((name) =>
      mayScriptsRun() && known.has(name as string) ? make(name as string) : undefined,
    );
    const names = this.expose(() => (onComplete?.(), JSON.stringify([...known])));
    return this.enter(() => this.kernel.lazyObject(member as never, names as never)) as Opaque;
  }

  private enter(action: () => unknown): Crossing {
    return withoutStackHook(() => {
      let result;
      try {
        result = action();
      } catch (thrown) {
        if (!this.fatal) throw isHostOverflow(thrown) ? thrown : this.toOutside(thrown);
      }
      const { fatal } = this;
      // It is the host's again, which may deal with it: an eval that called a function runs that again.
      this.fatal = undefined;
      if (fatal) throw fatal.error;
      return result as Crossing;
    });
  }

  private toInside(thrown: unknown): unknown {
    if (isHostOverflow(thrown)) throw thrown;
    const error = locatedError(thrown, undefined);
    if (!isCatchable(error)) {
      this.fatal ??= { error };
      return this.kernel.createError("Error", "The request is ending", "{}");
    }
    if (this.insideErrors.has(error)) return this.insideErrors.get(error);
    const inside = this.kernel.createError(...errorForScripts(error));
    this.outsideErrors.set(inside as object, error);
    return inside;
  }

  private toOutside(thrown: unknown): CoppiceError {
    const text = (read: (thrown: unknown) => unknown): string | undefined => {
      try {
        const value = read(thrown);
        return typeof value === "string" ? value : undefined;
      } catch {
        return undefined;
      }
    };
    const error =
      this.outsideErrors.get(thrown as object) ??
      new CoppiceError(
        JAVASCRIPT_ERROR,
        text(this.kernel.describe) ?? "The script threw a value that has no text",
      );
    this.insideErrors.set(error, thrown);
    return error.location?.uri ? error : this.locateByStack(error, text(this.kernel.stackOf) ?? "");
  }

  /** The place is the innermost frame in one of the user's scripts. */
  private locateByStack(error: CoppiceError, stack: string): CoppiceError {
    // V8 leaves out the line in code that comes before the source's first.
    for (const [, frame, line = 1, column = 1] of stack.matchAll(/^ {4}at (.*?)(?::(\d+):(\d+))?\)?$/gm)) {
      const script = this.scripts.get(frame) ?? this.scripts.get(frame.slice(frame.indexOf(" (") + 2));
      if (!script) continue;
      error.message = messageWithPlace(error);
      return locate(
        error,
        script.source,
        script.placeInSource({ line: Number(line), column: Number(column) }),
      );
    }
    return error;
  }
}

/** A server error is named by its code, as in MarkLogic. */
function errorForScripts(
  error: CoppiceError,
): [name: string, message: string, properties: string, heading?: string] {
  const { code, markLogicCode, message, value = [], location } = error;
  const standard = code === JAVASCRIPT_ERROR ? /^(SyntaxError): (.*)/s.exec(message) : null;
  if (standard) return [standard[1], standard[2], "{}"];
  const stackFrames = location ? [location] : [];
  const properties = { code, data: value.map(itemText), retryable: false, stackFrames };
  return [markLogicCode, message, JSON.stringify(properties), formatString(error)];
}
