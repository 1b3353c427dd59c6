// This function's text is run inside a sandbox that serves several runs. It can use nothing from outside itself.

export type LedgerAction = "open" | "note" | "skip" | "tidy" | "isIntact";

/** Knows the objects that outlast a run as they were made, and so whether a script has changed one. */
export function createLedger(): (action: LedgerAction, argument?: never) => unknown {
  const { defineProperty, deleteProperty, getOwnPropertyDescriptor, getPrototypeOf, isExtensible, ownKeys } =
    Reflect;
  const { is } = Object;
  const globals = globalThis;
  const seen = new Set<unknown>([globals]);
  const states = new Map<object, unknown[]>();
  const firstGlobals = new Set<PropertyKey>();
  let isTidy = true;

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
    for (const key of ownKeys(globals)) firstGlobals.add(key);
    record(globals);
    // No global leads to the prototypes of these.
    const iterators = [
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

  /** Removes the globals that a run has added. */
  function tidy(): void {
    const keys = ownKeys(globals);
    if (keys.length > firstGlobals.size) for (const key of keys) if (!firstGlobals.has(key)) remove(key);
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

  const actions = { open, note, tidy, isIntact, skip: (value: unknown) => void seen.add(value) };
  return (action, argument) => actions[action](argument);
}
