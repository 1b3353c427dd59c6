import type { CoppiceError } from "../model/errors.ts";
import { AD_HOC_URI, type Modules, pathBelowRoot } from "../xquery/runnable.ts";
import type { Call } from "./call.ts";

/** A user who may run a module may not always read it, and need not know where its files are. */
export function hideSource(
  error: CoppiceError,
  { principal, site }: Call,
  modules: Modules = site.modules,
): void {
  const { location } = error;
  error.location = location && belowRoot(location, modules);
  error.frames = error.frames?.map((frame) => belowRoot(frame, modules));
  const isOwnCode = location?.uri === AD_HOC_URI && principal?.has("xdbc-eval");
  if (!principal?.isAdmin && !isOwnCode) error.sourceLine = undefined;
}

export function belowRoot<Place extends { readonly uri?: string }>(place: Place, modules: Modules): Place {
  return { ...place, uri: place.uri && pathBelowRoot(modules, place.uri) };
}
