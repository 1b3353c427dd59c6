import type { Outcome } from "../../host/requests.ts";
import type { MainModule } from "../../xquery/runnable.ts";
import type { RequestContext } from "../context.ts";
import { withProgram } from "../modules/programs.ts";

export function handle(module: MainModule, context: RequestContext): Outcome<"explain"> {
  return withProgram(module, context, ({ statements }) => ({
    result: statements.map((statement) => {
      const { scans, rewrites } = statement.planWith?.(context.snapshot().builtIndexes) ?? statement.plan;
      return { isUpdate: statement.isUpdate, scans, rewrites };
    }),
  }));
}
