import type { StatementPlan } from "../host/requests.ts";
import { moduleFrom, type ModuleOptions } from "./module-options.ts";
import { print, printJson } from "./report.ts";
import { withSession } from "./with-session.ts";

export function explain(
  file: string | undefined,
  options: ModuleOptions & { readonly json?: boolean },
): Promise<void> {
  const module = moduleFrom(file, options);
  return withSession(options, "none", async (session) => {
    const statements = await session.submit("explain", module);
    if (options.json) await printJson({ statements });
    else await print(statements.map(describePlan).join("\n"));
  });
}

function describePlan({ isUpdate, scans, rewrites }: StatementPlan, index: number): string {
  const lines =
    scans.length > 0 ? scans.flatMap((scan) => scan.split("\n")) : ["No path searches the database."];
  if (rewrites.length > 0) lines.push(`Rewrites: ${[...new Set(rewrites)].join(", ")}`);
  return `Statement ${index + 1}, ${isUpdate ? "an update" : "a query"}\n${lines.map((line) => `  ${line}\n`).join("")}`;
}
