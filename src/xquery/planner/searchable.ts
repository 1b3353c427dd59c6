// The first argument of cts:search and its kin is a path that they evaluate themselves.
import { takesPath } from "../analysis/special-forms.ts";
import { BuiltinEntry } from "../function-table.ts";
import { literal } from "../syntax/build.ts";
import type { Expr, ExprOf } from "../syntax/tree.ts";
import { chainOf, joinChain, type Link, staysInDocument } from "./chains.ts";

const GIVE_DOCUMENTS = new Set([
  "fn:doc",
  "fn:document",
  "fn:collection",
  "cts:search",
  "xdmp:directory",
  "xdmp:document-properties",
  "xdmp:collection-properties",
  "xdmp:directory-properties",
]);

export function withSearchPath(call: ExprOf<"builtin-call">): Expr | undefined {
  if (!takesPath(call.builtin.name)) return undefined;
  const [path, ...others] = call.args;
  return { ...call, args: [unevaluated(path, call.builtin.label === "cts:search"), ...others] };
}

/** A path that cannot be taken a document at a time is evaluated as usual. */
function unevaluated(path: Expr, isSearched: boolean): Expr {
  const { location } = path;
  const { start, links } = chainOf(path);
  // The function refuses this, where the error can be caught.
  if (!isSearchable(path) || (isSearched && endsAtAttribute(links))) return literal(false, location);
  if (start.kind === "database-scan" && links.every(staysInDocument)) {
    return {
      ...start,
      kind: "search-path",
      each: joinChain({ start: { kind: "context-item", location }, links }),
    };
  }
  const isSearch = path.kind === "builtin-call" && path.builtin.label === "cts:search";
  return isSearch && !isSearched ? { ...path, builtin: givingStream(path.builtin) } : path;
}

function isSearchable(path: Expr): boolean {
  const { start } = chainOf(path);
  switch (start.kind) {
    case "node-set":
      return isSearchable(start.left) && isSearchable(start.right);
    case "sequence":
      return start.items.every(isSearchable);
    case "builtin-call":
      return GIVE_DOCUMENTS.has(start.builtin.label);
    default:
      return start.kind === "database-scan";
  }
}

function endsAtAttribute(links: readonly Link[]): boolean {
  const last = links.findLast((link) => link.kind === "path");
  return last?.right.kind === "step" && last.right.axis === "attribute";
}

/** The function that returns the search itself, as one item. */
function givingStream({ row }: BuiltinEntry): BuiltinEntry {
  const signature = row.signature.replace(/as node\(\)\*$/, "as item()");
  return new BuiltinEntry({ ...row, signature, run: row.stream ?? row.run, stream: undefined });
}
