import type { IndexPath } from "../index/columns/definition.ts";
import type { PathMatcher } from "../index/columns/extract.ts";
import { CoppiceError } from "../model/errors.ts";
import { isNode } from "../model/item.ts";
import { XNode } from "../model/nodes/node.ts";
import { NodeTable } from "../model/nodes/table.ts";
import type { Builtin } from "../xquery/builtin.ts";
import { compile } from "../xquery/compile.ts";
import type { DynamicContext } from "../xquery/context.ts";

/** What a path selects must follow from the document alone, so it has no database and no services. */
const NO_CONTEXT = { now: 0 } as DynamicContext;

/** Compiles the path of an index, which may call those of the functions that have no effects. */
export function compileIndexPath({ path, namespaces }: IndexPath, builtins: readonly Builtin[]): PathMatcher {
  const { statements } = compile(path, {
    functions: builtins.filter(({ effects }) => effects.length === 0),
    namespaces: new Map(Object.entries(namespaces)),
    rootIsDatabase: false,
  });
  const notAPath = (): never => {
    throw new CoppiceError(
      "XDMP-UNINDEXABLEPATH",
      `${path} must select nodes of the document, and nothing else`,
    );
  };
  if (statements.length > 1) notAPath();
  return (source, root) => {
    // The path sees no URI and no DTD, which the same nodes may have at one time and lack at another.
    const table = new NodeTable(source, source.rowCount, source.order);
    const rows: number[] = [];
    statements[0].run(NO_CONTEXT, { contextItem: new XNode(table, root) }, (item) => {
      rows.push(isNode(item) && item.table === table ? item.row : notAPath());
    });
    return rows.sort((a, b) => a - b);
  };
}
