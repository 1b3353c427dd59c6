import type { CheckReport } from "../database/check/check.ts";
import { printable } from "../host/log.ts";
import { NO_TIME_LIMIT } from "../pool/limits.ts";
import { counted, megabytes, print, printJson } from "./report.ts";
import { type DataOptions, withSession } from "./with-session.ts";

export function check(options: DataOptions & { readonly json?: boolean }): Promise<void> {
  return withSession(options, "none", async (session) => {
    await session.open({ create: false });
    const report = await session.submit("check", undefined, { limits: NO_TIME_LIMIT });
    if (!report.ok) process.exitCode = 1;
    await (options.json ? printJson(report) : print(describeReport(report)));
  });
}

function describeReport({ databases, records }: CheckReport): string {
  const lines = Object.entries(databases).map(([name, { documents, stands, bytes, problems }]) =>
    verdict(
      `${name}: ${counted(documents, "document")} in ${counted(stands, "stand")}, ${megabytes(bytes)}`,
      problems,
    ),
  );
  return (
    lines.join("") +
    verdict(`Tasks and other records: ${records.count.toLocaleString("en")}`, records.problems)
  );
}

function verdict(subject: string, problems: readonly string[]): string {
  const summary = problems.length === 0 ? "ok" : counted(problems.length, "problem");
  return `${subject}: ${summary}\n${problems.map((problem) => `  ${printable(problem)}\n`).join("")}`;
}
