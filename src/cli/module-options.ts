import { moduleInFile, moduleOfCode, type ModulePlace } from "../host/run-module.ts";
import type { MainModule } from "../xquery/runnable.ts";
import { UsageError } from "./report.ts";
import type { DataOptions } from "./with-session.ts";

export interface ModuleOptions extends DataOptions, ModulePlace {
  readonly eval?: string;
}

export function moduleFrom(file: string | undefined, options: ModuleOptions): MainModule {
  const code = options.eval;
  if (code === undefined && file !== undefined) return moduleInFile(file, options);
  if (code !== undefined && file === undefined) return moduleOfCode(code, options);
  throw new UsageError("give either a file or -e CODE");
}
