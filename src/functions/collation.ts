import { CODEPOINT_COLLATION, type Collation, requireCollation } from "../model/collation.ts";
import type { StaticContext } from "../xquery/context.ts";

let lastDefault = CODEPOINT_COLLATION;

/** The collation that an optional argument names, or else the caller's default. */
export function collationOf(context: StaticContext, uri?: string): Collation {
  if (uri !== undefined) return requireCollation(uri, context.baseUri);
  if (lastDefault.uri !== context.collation)
    lastDefault = requireCollation(context.collation, context.baseUri);
  return lastDefault;
}
