import type { MainModule, Outcome } from "../host/requests.ts";
import { withProgram } from "./programs.ts";

export function handle(module: MainModule): Outcome<"explain"> {
  return withProgram(module, ({ statements }) => ({
    result: statements.map(({ isUpdate, plan }) => ({
      isUpdate,
      scans: plan.scans,
      rewrites: plan.rewrites,
    })),
  }));
}
