// This function's text is run inside each sandbox, before any script. It can use nothing from outside itself.

type Callable = (...args: unknown[]) => unknown;

export interface Kernel {
  readonly promisePrototype: object;
  /** Wraps a function of the host, which a script must never hold. */
  expose(host: Callable): Callable;
  /** Calling from inside keeps a proxy's trap from being given the host's array of arguments. */
  call(target: unknown, ...args: unknown[]): unknown;
  /** An exposed function that returns this result throws `error` instead. */
  failWith(error: unknown): unknown;
  /** An error of the named standard class, or else a plain one, with the properties in `json`. */
  createError(name: string, message: string, json: string, heading?: string): unknown;
  /** An ordinary object, but its members are made on first use. `names` gives theirs as JSON. */
  lazyObject(make: Callable, names: Callable): object;
  readonly describe: (thrown: unknown) => unknown;
  readonly stackOf: (thrown: unknown) => unknown;
  /** Takes away what would let a script reach Node, or run after its request. */
  confine(evaluate: Callable, isRunning: Callable): void;
}

export function createKernel(): Kernel {
  const { apply, get } = Reflect;
  const Native = Proxy;
  const { assign, defineProperty, setPrototypeOf } = Object;
  const { parse, stringify } = JSON;
  const errorClasses = { __proto__: null, Error, RangeError, SyntaxError, TypeError } as const;
  const globals = globalThis as Record<string, unknown>;
  const FAILED = {};
  let failure: unknown;
  let traced: { value: unknown; place: Error } | undefined;

  function expose(host: Callable): Callable {
    return (...args) => {
      let result;
      try {
        result = apply(host, undefined, args) as unknown;
      } catch {
        // Only a stack overflow gets here, and that error belongs to the host.
        throw new errorClasses.RangeError("Maximum call stack size exceeded");
      }
      if (result === FAILED) throw failure;
      return result;
    };
  }

  function createError(name: string, message: string, json: string, heading?: string): unknown {
    const Class = errorClasses[name as "Error"] ?? errorClasses.Error;
    const error = assign(new Class(message), { name }, parse(json)) as Error;
    errorClasses.Error.captureStackTrace(error);
    error.stack = error.stack?.replace(/\n {4}at .*(\bcoppice:|\bnode:|\.cjs:|<anonymous>\)).*/g, "");
    if (heading !== undefined)
      error.stack = heading + (error.stack ?? "").slice(`${name}: ${message}`.length);
    return error;
  }

  function describe(thrown: unknown): unknown {
    const isPlain = typeof thrown === "object" && !(thrown instanceof errorClasses.Error);
    return isPlain ? stringify(thrown) : String(thrown);
  }

  function lazyObject(make: Callable, names: Callable): object {
    const members = {};
    const isMade = { __proto__: null } as unknown as Record<string, boolean>;
    const need = (name: string): void => {
      const value = isMade[name] ? undefined : make(name);
      if (value === undefined) return;
      isMade[name] = true;
      const member = { __proto__: null, value, enumerable: true, writable: true, configurable: true };
      defineProperty(members, name, member);
    };
    // Looking for any trap but `get` makes all the members, and finds none.
    const complete = (): undefined => {
      const all = parse(names() as string) as string[];
      for (let index = 0; index < all.length; index++) need(all[index]);
      setPrototypeOf(handler, null);
    };
    const handler = {
      __proto__: new Native({}, { __proto__: null, get: complete } as ProxyHandler<object>),
      get: (_: object, key: string | symbol, receiver: unknown): unknown => (
        typeof key === "string" && need(key),
        get(members, key, receiver)
      ),
    };
    return new Native(members, handler);
  }

  /** Code made from strings has to pass the host's compiler too, so it sees only global variables. */
  function replaceCodeGeneration(evaluate: Callable): void {
    const { prototype } = Function;
    globals.eval = (code: unknown) => (typeof code === "string" ? evaluate(code) : code);
    globals.Function = function Function(...parts: string[]) {
      const body = parts.pop() ?? "";
      return evaluate(`(function anonymous(${parts.join()}\n) {\n${body}\n})`);
    };
    defineProperty(globals.Function, "prototype", { value: prototype });
    prototype.constructor = globals.Function as Callable;
  }

  /** Node looks at rejected promises later, and a proxy among their prototypes would then run. */
  function silenceIdleProxies(isRunning: Callable): void {
    const gated = (handler: object): object => {
      const get = (_: object, name: string): Callable | undefined => {
        const trap = isRunning() ? (handler as Record<string, Callable>)[name] : undefined;
        return trap && ((...args) => apply(trap, handler, args));
      };
      return new Native({}, { get });
    };
    const { revocable } = Native;
    globals.Proxy = assign(
      function Proxy(target: object, handler: object) {
        return new Native(target, gated(handler));
      },
      { revocable: (target: object, handler: object) => revocable(target, gated(handler)) },
    );
  }

  return {
    promisePrototype: Promise.prototype,
    expose,
    createError,
    describe,
    lazyObject,
    call: (target, ...args) => apply(target as Callable, undefined, args) as unknown,
    stackOf: (thrown) => (traced && traced.value === thrown ? traced.place : (thrown as Error)).stack,
    failWith(error) {
      failure = error;
      return FAILED;
    },
    confine(evaluate, isRunning) {
      delete globals.WebAssembly;
      delete globals.FinalizationRegistry;
      delete globals.SharedArrayBuffer;
      delete globals.Atomics;
      defineProperty(globals, "coppice$thrown", {
        set: (value: unknown) => (traced = { value, place: new errorClasses.Error() }),
      });
      errorClasses.Error.stackTraceLimit = 20;
      replaceCodeGeneration(evaluate);
      silenceIdleProxies(isRunning);
    },
  };
}
