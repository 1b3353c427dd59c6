import { moduleInFile, moduleOfCode } from "../host/run-module.ts";
import type { MainModule } from "../xquery/runnable.ts";
import { UsageError } from "./report.ts";
import type { DataOptions } from "./with-session.ts";

export interface ModuleOptions extends DataOptions {
  readonly eval?: string;
  readonly root?: string;
}

export function moduleFrom(file: string | undefined, { eval: code, root }: ModuleOptions): MainModule {
  if (code === undefined && file !== undefined) return moduleInFile(file, root);
  if (code !== undefined && file === undefined) return moduleOfCode(code, root);
  throw new UsageError("give either a file or -e CODE");
}
