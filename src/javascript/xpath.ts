import { builtins } from "../functions/index.ts";
import { compile } from "../xquery/compile.ts";
import type { Statement } from "../xquery/program.ts";
import { CoppiceError } from "../model/errors.ts";

const MAX_CACHED_PATHS = 1000;

const cache = new Map<string, Statement>();

/** For a node's `xpath` method. */
export function compileXPath(path: string, bindings: readonly [string, string][]): Statement {
  const key = bindings.length === 0 ? ` ${path}` : JSON.stringify([bindings, path]);
  const cached = cache.get(key);
  if (cached) return cached;
  const options = { functions: builtins, namespaces: new Map(bindings), rootIsDatabase: false };
  const [statement, ...others] = compile(path, options).statements;
  if (others.length > 0) throw new CoppiceError("XPST0003", "A path cannot have several statements");
  if (cache.size === MAX_CACHED_PATHS) cache.clear();
  cache.set(key, statement);
  return statement;
}
