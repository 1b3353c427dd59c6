// This function's text is run inside a sandbox that serves several runs. It can use nothing from outside itself.

export type LedgerAction = "guard" | "open" | "note" | "skip" | "tidy" | "isIntact";

/** Knows the objects that outlast a run as they were made, and so whether a script changes one. */
export function createLedger(): (action: LedgerAction, argument?: never) => unknown {
  const { defineProperty, deleteProperty, getOwnPropertyDescriptor, getPrototypeOf, isExtensible, ownKeys } =
    Reflect;
  const { assign, is } = Object;
  const globals = globalThis as Record<PropertyKey, unknown>;
  const seen = new Set<unknown>([globals]);
  const states = new Map<object, unknown[]>();
  const firstGlobals = new Set<PropertyKey>();
  const plainGlobals: { key: PropertyKey; value: unknown }[] = [];
  let isTidy = true;

  /**
   * Makes the function that guards writes, and has the built-ins that write call it too. Without it, one run
   * could undo what another has changed before `isIntact` is asked.
   */
  function guard(giveUp: () => never): (target: unknown) => unknown {
    const check = (target: unknown): unknown => (seen.has(target) ? giveUp() : target);
    const wrap = (
      owner: object,
      names: string[],
      targetOf: (self: unknown, args: unknown[]) => unknown,
    ): void => {
      for (const name of names) {
        const native = (owner as Record<string, () => unknown>)[name];
        function wrapper(this: unknown, ...args: unknown[]): unknown {
          check(targetOf(this, args));
          return Reflect.apply(native, this, args);
        }
        for (const key of ["name", "length"] as const) defineProperty(wrapper, key, { value: native[key] });
        defineProperty(owner, name, { value: assign(wrapper, native) });
      }
    };
    const first = (_: unknown, args: unknown[]): unknown => args[0];
    wrap(Object, ["assign", "defineProperty", "defineProperties", "setPrototypeOf"], first);
    wrap(Reflect, ["defineProperty", "deleteProperty", "setPrototypeOf"], first);
    wrap(Reflect, ["set"], (_, args) => args[args.length > 3 ? 3 : 0]);
    wrap(Object.prototype, ["__defineGetter__", "__defineSetter__"], (self) => self);
    wrap(Proxy, ["revocable"], first);
    wrap(globals, ["Proxy"], first);
    // The text of a function would show its guards.
    wrap(Function.prototype, ["toString"], giveUp);
    return check;
  }

  function stateOf(object: object): unknown[] {
    const state: unknown[] = [getPrototypeOf(object), isExtensible(object)];
    for (const key of object === globals ? firstGlobals : ownKeys(object)) {
      const { value, get, set, writable, enumerable, configurable } =
        getOwnPropertyDescriptor(object, key) ?? {};
      state.push(key, value, get, set, writable, enumerable, configurable);
    }
    return state;
  }

  function record(object: object): void {
    const state = stateOf(object);
    states.set(object, state);
    for (const value of state) note(value);
  }

  function note(value: unknown): void {
    if (Object(value) !== value || seen.has(value)) return;
    seen.add(value);
    record(value as object);
  }

  function open(): void {
    for (const key of ownKeys(globals)) {
      firstGlobals.add(key);
      const { value, writable } = getOwnPropertyDescriptor(globals, key) as {
        value: unknown;
        writable: true;
      };
      if (writable) plainGlobals.push({ key, value });
    }
    record(globals);
    // No global leads to the prototypes of these.
    const segments = new Intl.Segmenter().segment("");
    const { Iterator } = globals as { Iterator?: { from(source: object): { drop(count: number): object } } };
    const iterators = [
      segments,
      segments[Symbol.iterator](),
      Iterator?.from({}),
      Iterator?.from({ next() {} }).drop(0),
      [].keys(),
      ""[Symbol.iterator](),
      new Map().keys(),
      new Set().keys(),
      "".matchAll(/ /g),
    ];
    note([...iterators, function* () {}, async function () {}, async function* () {}]);
  }

  /** What `var` has declared cannot be deleted, but the next run declares it too. */
  function remove(key: PropertyKey): void {
    isTidy &&=
      deleteProperty(globals, key) || defineProperty(globals, key, { value: undefined, writable: true });
  }

  /** Removes the globals that a run has added, and sees whether it has replaced one. */
  function tidy(): void {
    const keys = ownKeys(globals);
    if (keys.length > firstGlobals.size) for (const key of keys) if (!firstGlobals.has(key)) remove(key);
    for (const { key, value } of plainGlobals) isTidy &&= globals[key] === value;
    // RegExp.$1 and its like tell of the latest match.
    /^/.exec("");
  }

  function isIntact(): boolean {
    for (const [object, before] of states) {
      const now = stateOf(object);
      if (now.length !== before.length) return false;
      for (let index = 0; index < now.length; index++) if (!is(now[index], before[index])) return false;
    }
    return isTidy;
  }

  const actions = { guard, open, note, tidy, isIntact, skip: (value: unknown) => void seen.add(value) };
  return (action, argument) => actions[action](argument as never);
}
