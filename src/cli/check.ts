import { printable } from "../host/log.ts";
import type { CheckReport } from "../database/check.ts";
import { NO_TIME_LIMIT } from "../pool/limits.ts";
import { counted, megabytes, print, printJson } from "./report.ts";
import { type DataOptions, withSession } from "./with-session.ts";

/** Checks every database of the folder. */
export function check(options: DataOptions & { readonly json?: boolean }): Promise<void> {
  return withSession(options, "none", async (session) => {
    await session.open({ create: false });
    const databases: Record<string, CheckReport> = {};
    for (const database of new Set([options.database, ...(await session.databases())])) {
      databases[database] = await session.submit("check", undefined, { database, limits: NO_TIME_LIMIT });
    }
    const ok = Object.values(databases).every(({ problems }) => problems.length === 0);
    if (!ok) process.exitCode = 1;
    if (options.json) await printJson({ ok, databases });
    else await print(Object.entries(databases).map(describeCheck).join(""));
  });
}

function describeCheck([name, { documents, stands, bytes, problems }]: [string, CheckReport]): string {
  const size = `${counted(documents, "document")} in ${counted(stands, "stand")}, ${megabytes(bytes)}`;
  const verdict = problems.length === 0 ? "ok" : counted(problems.length, "problem");
  return `${name}: ${size}: ${verdict}\n${problems.map((problem) => `  ${printable(problem)}\n`).join("")}`;
}
