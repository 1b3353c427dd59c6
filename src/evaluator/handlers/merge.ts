import { type MergeJob, runMerge } from "../../database/merge.ts";
import type { Outcome } from "../../host/requests.ts";
import type { RequestContext } from "../context.ts";
import { host } from "../host-calls.ts";

export function handle(job: MergeJob, { reader }: RequestContext): Outcome<"merge"> {
  return { result: runMerge(reader, job, host.stage) };
}
