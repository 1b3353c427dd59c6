import { effect, type Signal, signal } from "@preact/signals";
import { user } from "./session.ts";

/** A signal that survives a reload. In `localStorage`, other windows follow it. */
export function stored<Value>(name: string, initial: Value, storage = localStorage): Signal<Value> {
  const key = `coppice:${name}`;
  const read = (): Value => {
    try {
      return JSON.parse(storage.getItem(key) ?? "") as Value;
    } catch {
      return initial;
    }
  };
  const state = signal(read());
  addEventListener("storage", (event) => event.key === key && (state.value = read()));
  effect(() => {
    try {
      storage.setItem(key, JSON.stringify(state.value));
    } catch (error) {
      console.warn(`The browser has no room to keep ${key}`, error);
    }
  });
  return state;
}

/** For the modules of pages, which are loaded only once somebody has signed in. */
export function storedForUser<Value>(name: string, initial: Value, storage?: Storage): Signal<Value> {
  return stored(`${user.peek()}:${name}`, initial, storage);
}
