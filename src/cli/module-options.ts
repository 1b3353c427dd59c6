import { moduleInFile, moduleOfCode, type ModulePlace } from "../host/run-module.ts";
import { type Limits, limitsOf } from "../pool/limits.ts";
import type { MainModule } from "../xquery/runnable.ts";
import { UsageError } from "./report.ts";
import type { DataOptions } from "./with-session.ts";

export interface ModuleOptions extends DataOptions, ModulePlace {
  readonly eval?: string;
  readonly js?: boolean;
}

export interface LimitOptions {
  readonly timeLimit?: number;
  readonly memoryLimit?: number;
}

export function moduleFrom(file: string | undefined, options: ModuleOptions): MainModule {
  const { eval: code, js } = options;
  if (js && code === undefined)
    throw new UsageError("--js goes with -e CODE; a file's extension gives its language");
  if (code === undefined && file !== undefined) return moduleInFile(file, options);
  if (code !== undefined && file === undefined)
    return moduleOfCode(code, options, js ? "javascript" : "xquery");
  throw new UsageError("give either a file or -e CODE");
}

export function limitsFrom(options: LimitOptions): Limits {
  try {
    return limitsOf(options);
  } catch (error) {
    throw new UsageError((error as Error).message);
  }
}
