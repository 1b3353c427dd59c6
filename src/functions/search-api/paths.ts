// The XPath in options. Whoever may search can send it, so it can only select and compute.
import type { PathMatcher } from "../../index/columns/extract.ts";
import type { Item, Sequence } from "../../model/item.ts";
import { RecentlyUsed } from "../../model/recently-used.ts";
import { SearchPath, unsearchable } from "../../search/search-path.ts";
import { type Builtin, builtin } from "../../xquery/builtin.ts";
import { compile } from "../../xquery/compile.ts";
import type { CallContext } from "../../xquery/context.ts";
import { labelOf } from "../../xquery/function-table.ts";
import type { Program } from "../../xquery/program.ts";
import { pathOf } from "../cts/searching.ts";
import { compileIndexPath } from "../index-paths.ts";
import { builtins } from "../index.ts";
import type { Tag } from "./tag.ts";

const CACHED_PATHS = 200;
const SOURCES = ["fn:doc", "fn:document", "fn:collection", "xdmp:directory", "cts:contains"];

const matchers = new RecentlyUsed<PathMatcher>(CACHED_PATHS);
const programs = new RecentlyUsed<Program>(CACHED_PATHS);

const keyOf = ({ text, namespaces }: Tag): string => JSON.stringify([text, ...namespaces]);

/** What an extract-path selects in a document. */
export function pathMatcher(tag: Tag): PathMatcher {
  const path = { path: tag.text, namespaces: Object.fromEntries(tag.namespaces) };
  return matchers.get(keyOf(tag), () => compileIndexPath(path, builtins));
}

/** The compiler plans the first argument of cts:search, so this row takes that name to be given the plan. */
function pathCatcher(): Builtin {
  return builtin({
    signature: "cts:search($path as item()*) as item()",
    effects: ["reads-database"],
    doc: "Returns the path, not yet evaluated.",
    run: (_, path: Sequence) => pathOf(path),
  });
}

export function searchablePath(context: CallContext, tag: Tag): SearchPath {
  const { statements } = programs.get(keyOf(tag), () => {
    const harmless = builtins.filter((row) => row.effects.length === 0 || SOURCES.includes(labelOf(row)));
    return compile(`cts:search((${tag.text}))`, {
      functions: [...harmless, pathCatcher()],
      namespaces: tag.namespaces,
    });
  });
  const items: Item[] = [];
  statements[0].run(context, {}, (item) => items.push(item));
  if (statements.length === 1 && items.length === 1 && items[0] instanceof SearchPath) return items[0];
  throw unsearchable();
}
