// This function's text is run inside each sandbox. It can use nothing from outside itself.
// The host touches a script's objects only through these tools, and trusts none of their results.

type Callable = (...args: unknown[]) => unknown;
type Target = Record<PropertyKey, unknown>;

export type Tool =
  | "global"
  | "create"
  | "array"
  | "get"
  | "set"
  | "put"
  | "keys"
  | "text"
  | "parse"
  | "date"
  | "timeOf"
  | "plain"
  | "shapeOf"
  | "arrayFrom"
  | "iterator"
  | "container"
  | "watch"
  | "defineClass"
  | "defineMembers"
  | "defineGetter"
  | "defineAccessor"
  | "defineLazily"
  | "makeLazyAgain";

/** What `plain` leaves of an object. */
type Shape = "array" | "date" | "bytes" | "function" | "object";

export function createToolkit(): Callable {
  const { create, defineProperty, getOwnPropertyDescriptor, keys } = Object;
  const { apply } = Reflect;
  const globals = globalThis;
  const { Array, Date, Error, JSON, Promise, Proxy, String } = globals;
  const split = (names: string): string[] => (names === "" ? [] : names.split(" "));

  /** Assigning is many times quicker than defining, and the same where nothing has the key yet. A `var` cannot be redefined. */
  function put(target: object, key: PropertyKey, value: unknown, enumerable = true): void {
    if (enumerable && (!(key in target) || getOwnPropertyDescriptor(target, key)?.writable))
      (target as Target)[key] = value;
    else defineProperty(target, key, { value, enumerable, writable: true, configurable: true });
  }

  function plain(value: Target): unknown {
    if (typeof value !== "object" || Array.isArray(value)) return value;
    if (value instanceof Date || value instanceof Uint8Array) return value;
    if (value instanceof Error) return String(value);
    if (value instanceof Map) return Object.fromEntries(value);
    if (value instanceof String || value instanceof Number || value instanceof Boolean)
      return value.valueOf();
    if (typeof value.toJSON === "function") return (value.toJSON as Callable)();
    return Symbol.iterator in value ? [...(value as object as Iterable<unknown>)] : value;
  }

  function shapeOf(value: unknown): Shape {
    if (Array.isArray(value)) return "array";
    if (value instanceof Date) return "date";
    if (value instanceof Uint8Array) return "bytes";
    return typeof value === "function" ? "function" : "object";
  }

  /** `member` gives a member's value, or undefined; `names` gives an array of all their names. */
  function container(prototype: object, member: Callable, names: Callable): object {
    const own = (key: string | symbol): unknown => (typeof key === "string" ? member(proxy, key) : undefined);
    const proxy: object = new Proxy(create(prototype) as object, {
      get: (target, key) => own(key) ?? (Reflect.get(target, key, proxy) as unknown),
      has: (target, key) => own(key) !== undefined || key in target,
      set: () => false,
      ownKeys: () => names(proxy) as string[],
      getOwnPropertyDescriptor(_, key) {
        const value = own(key);
        return value === undefined ? undefined : { value, enumerable: true, configurable: true };
      },
    });
    return proxy;
  }

  function defineClass(name: string, parent: object | null, construct: Callable): unknown {
    const { [name]: Class } = {
      [name]: function (...args: unknown[]) {
        return apply(construct, undefined, args) as unknown;
      },
    };
    if (parent) Object.setPrototypeOf(Class.prototype, parent);
    return Class;
  }

  /** `invoke` gets the member's place in `names`, `this`, and the arguments. */
  function defineMembers(target: object, names: string, kind: string, invoke: Callable): void {
    split(names).forEach((name, index) => {
      function member(this: unknown, ...args: unknown[]): unknown {
        return invoke(index, this, ...args);
      }
      if (kind === "getter") defineProperty(target, name, { get: member, configurable: true });
      else put(target, name === "@@iterator" ? Symbol.iterator : name, member, kind === "function");
    });
  }

  /** Each makes a member lazy again. */
  const undos: (() => unknown)[] = [];

  function defineLazily(target: object, names: string, make: Callable): void {
    split(names).forEach((name, index) => {
      const set = (value: unknown): unknown => (
        put(target, name, value, false),
        (undos[undos.length] = define),
        value
      );
      const get = (): unknown => set(make(index));
      const define = (): unknown => defineProperty(target, name, { get, set, configurable: true });
      define();
    });
  }

  /** The result tells, once promises have been served, what became of the value. */
  function watch(value: unknown): Callable | undefined {
    if (!(value instanceof Promise)) return undefined;
    let outcome = (): unknown => {
      throw new Error("The script's value is a promise that is never settled");
    };
    value.then(
      (result) => (outcome = () => result),
      (error) =>
        (outcome = () => {
          throw error;
        }),
    );
    return () => outcome();
  }

  const tools: Record<Tool, (...args: never[]) => unknown> = {
    put,
    set: Reflect.set,
    keys,
    plain,
    shapeOf,
    container,
    watch,
    defineClass,
    defineMembers,
    defineLazily,
    makeLazyAgain: () => undos.splice(0).forEach((undo) => undo()),
    create: (prototype: object | null = Object.prototype) => create(prototype) as unknown,
    global: () => globals,
    array: () => [],
    text: String,
    parse: JSON.parse,
    date: (time: number) => new Date(time),
    get: (target: Target, key: string) => target[key],
    timeOf: (date: Date) => date.getTime(),
    arrayFrom: (source: Target, map?: Callable, self?: unknown) =>
      Array.from(
        Symbol.iterator in Object(source) || "length" in Object(source) ? (source as never) : [source],
        map as Callable,
        self,
      ),
    *iterator(step: Callable) {
      for (let value = step(); value !== undefined; value = step()) yield value;
    },
    defineGetter: (target: object, name: string, get: Callable) =>
      defineProperty(target, name, { get, enumerable: true, configurable: true }),
    defineAccessor: (target: object, name: string, touch: Callable) =>
      defineProperty(target, name, { get: touch, set: touch, configurable: true }),
  };
  return (tool, ...args) => apply(tools[tool as Tool], undefined, args) as unknown;
}
