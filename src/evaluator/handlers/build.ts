import { type BuildJob, runBuild } from "../../database/build.ts";
import type { Outcome } from "../../host/requests.ts";
import type { RequestContext } from "../context.ts";
import { host } from "../host-calls.ts";

export function handle(job: BuildJob, { reader }: RequestContext): Outcome<"build"> {
  return { result: runBuild(reader, job, host.stage) };
}
