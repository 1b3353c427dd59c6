import type { KeptStep } from "../host/kept-transaction.ts";
import type { GiveWay } from "../host/party.ts";
import type { HostCalls } from "../host/requests.ts";
import { callHost, notifyHost, readFromHost } from "../pool/channel.ts";
import { Restart } from "./transactions/interruptions.ts";

/** The host, as an evaluator sees it: every call is synchronous. */
export const host: {
  readonly [Name in Exclude<keyof HostCalls, "posted">]: (
    ...args: Parameters<HostCalls[Name]>
  ) => Awaited<ReturnType<HostCalls[Name]>>;
} = {
  output: (chunk) => callHost("output", chunk) as boolean,
  nextStep: (answer) => callHost("nextStep", answer) as KeptStep,
  log: (entry) => notifyHost("log", entry),
  identity: () => call("identity", undefined),
  keepSource: (source) => void call("keepSource", source),
  http: (request) => call("http", request),
  mail: (message) => call("mail", message),
  tryLogin: (attempt) => call("tryLogin", attempt),
  serverField: (key) => call("serverField", key),
  serverFieldNames: (server) => call("serverFieldNames", server),
  setServerField: (change) => call("setServerField", change),
  snapshot: (position) => call("snapshot", position),
  keepSnapshot: (lease) => void readFromHost("keepSnapshot", lease),
  changes: (since) => call("changes", since),
  lock: (request) => call("lock", request),
  relock: (request) => call("relock", request),
  commit: (request) => call("commit", request),
  flushSpawns: (how) => call("flushSpawns", how),
  awaitResult: (ordinal) => call("awaitResult", ordinal),
  ownRequest: () => call("ownRequest", undefined),
  serverState: () => call("serverState", undefined),
  cancelRequest: (id) => call("cancelRequest", id),
  batchStarted: () => notifyHost("batchStarted", undefined),
  release: (depth) => notifyHost("release", depth),
  fetchBlob: (key) => readFromHost("fetchBlob", key) as Buffer | undefined,
  stage: (parts) => void callHost("stage", parts),
};

/** Any call that waits can be told to give way in a deadlock. */
export function call<Answer>(name: string, argument: unknown): Answer {
  const answer = callHost(name, argument);
  if (typeof answer === "object" && answer !== null && "giveWay" in answer)
    throw new Restart((answer as GiveWay).giveWay, true);
  return answer as Answer;
}
