import type { HostCalls } from "../host/requests.ts";
import { callHost, notifyHost } from "../pool/channel.ts";

/** The host, as an evaluator sees it: every call is synchronous. */
export const host: {
  readonly [Name in keyof HostCalls]: (
    ...args: Parameters<HostCalls[Name]>
  ) => Awaited<ReturnType<HostCalls[Name]>>;
} = {
  output: (chunk) => callHost("output", chunk) as boolean,
  log: (entry) => notifyHost("log", entry),
  spawn: (spawns) => notifyHost("spawn", spawns),
  stage: (parts) => void callHost("stage", parts),
};
