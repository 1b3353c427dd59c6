/**
 * Loads a module on first use, at once, because a built-in cannot wait. Write `loadNow(() => import("./x.ts"))`:
 * the build turns that import into a require (see tsdown.config.ts), so it works only in a built evaluator.
 */
export function loadNow<Module>(load: () => Promise<Module>): Module {
  const module: unknown = load();
  if (module instanceof Promise) throw new Error("Only a built evaluator can load a module at once");
  return module as Module;
}
