import { DatabaseSync } from "@photostructure/sqlite";
import { join } from "node:path";
import type { Job } from "../../src/index.ts";
import { type Ending, Running, Workspace } from "../support/command.ts";

/** A workspace with the SQLite file test.db. */
export function withSqlite(
  script = "create table nothing_here (a)",
  files: Record<string, string> = {},
): Workspace {
  const workspace = new Workspace(files);
  const database = new DatabaseSync(join(workspace.path, "test.db"));
  database.exec(script);
  database.close();
  return workspace;
}

export function startJob(
  workspace: Workspace,
  job: Job,
  flags: string[] = [],
  env?: NodeJS.ProcessEnv,
): Running {
  workspace.write("job.json", JSON.stringify(job));
  return new Running(workspace.path, ["mrsql", "job.json", ...flags], env);
}

export function runJob(...args: Parameters<typeof startJob>): Promise<Ending> {
  return startJob(...args).ended;
}

/** A query for SQLite whose column `n` counts from 1. */
export function countTo(last: number): string {
  return `with recursive numbers (n) as (select 1 union all select n + 1 from numbers where n < ${last}) select n from numbers`;
}
