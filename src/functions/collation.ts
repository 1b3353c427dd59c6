import { type Collation, requireCollation } from "../model/collation.ts";
import type { StaticContext } from "../xquery/context.ts";

/** The collation that an optional argument names, or else the caller's default. */
export function collationOf(context: StaticContext, uri?: string): Collation {
  return requireCollation(uri ?? context.collation, context.baseUri);
}
