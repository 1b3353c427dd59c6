import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { CoppiceError } from "../../model/errors.ts";
import type { CallContext } from "../../xquery/context.ts";
import { isConfined } from "../../xquery/runnable.ts";

/** Calls `use` with the absolute path, and gives `code` to what the system refuses. A relative path starts at the modules root. */
export function withFile<Result>(
  { services }: CallContext,
  path: string,
  code: string,
  use: (file: string) => Result,
): Result {
  const { modules } = services.surroundings;
  if (isConfined(modules, services.principal))
    throw new CoppiceError("SEC-PRIV", "This request may not use files");
  try {
    const given = /^file:/i.test(path) ? fileURLToPath(path) : path;
    return use(resolve(modules.database === undefined ? modules.root : ".", given));
  } catch (error) {
    if (error instanceof CoppiceError || !(error as NodeJS.ErrnoException).code) throw error;
    throw new CoppiceError(code, (error as Error).message, { cause: error, value: [path] });
  }
}

export function changeFile(
  context: CallContext,
  path: string,
  code: string,
  change: (file: string) => unknown,
): void {
  context.services.beforeOutsideChange();
  withFile(context, path, code, change);
}
