// MR SQL over HTTP. A job gets its address and password from a configured connection, and can name no file.
import { CONNECTIONS, connectionsOf } from "../../database/config/connection.ts";
import { isObject, type Properties } from "../../database/config/property.ts";
import { noSuchResource } from "../../database/config/resources.ts";
import { jobError } from "../../mrsql/errors.ts";
import { parseJob, type Plan, planOf } from "../../mrsql/job.ts";
import { runPlan } from "../../mrsql/run.ts";
import { busyError } from "../body.ts";
import type { Call } from "../call.ts";
import { json, type Reply } from "../route.ts";
import { limitOf } from "./input.ts";

/** Each has processes of its own. */
const MAX_JOBS = 8;
const TEXTS = ["connection", "query", "map", "combine", "reduce"];
const CONTENT_TYPES = { json: "application/json; charset=utf-8", jsonl: "application/jsonl; charset=utf-8" };

let jobsRunning = 0;

export async function run(call: Call, keys: readonly string[]): Promise<Reply> {
  const plan = planFor(call, await readJob(call, keys));
  if (Object.values(plan.functions).some(Boolean)) call.user.require("coppice-javascript");
  call.responder.addHeader("Content-Type", CONTENT_TYPES[plan.format]);
  await runJob(call, plan, async (data) => await call.responder.add({ data }));
  return { status: 200 };
}

export async function preview(call: Call, keys: readonly string[], fallbackLimit: number): Promise<Reply> {
  const { limit: given, ...job } = await readJob(call, keys);
  const limit = limitOf(given, fallbackLimit);
  let rows: string[] = [];
  await runJob(call, planFor(call, { ...job, output: "jsonl" }), (bytes) => {
    rows = rows.concat(bytes.toString().slice(0, -1).split("\n"));
    return rows.length <= limit;
  });
  // The rows stay text, so that large integers keep their digits.
  return { ...json({}), body: `{"rows":[${rows.slice(0, limit).join()}],"more":${rows.length > limit}}` };
}

async function readJob(call: Call, keys: readonly string[]): Promise<Properties> {
  const job: unknown = parseJob(await call.bytes(), "the request's body");
  if (!isObject(job)) throw jobError("A job must be a JSON object");
  for (const [key, value] of Object.entries(job)) {
    if (!keys.includes(key))
      throw jobError(`Over HTTP a job cannot have ${JSON.stringify(key)}, only ${keys.join(", ")}`);
    if (TEXTS.includes(key) && typeof value !== "string")
      throw jobError(`Over HTTP "${key}" must be a string`);
  }
  if (!job.connection || !job.query) throw jobError('A job needs "connection" and "query"');
  return job;
}

function planFor(call: Call, { connection: name, ...job }: Properties): Plan {
  const connection = connectionsOf(call.configuration).find((each) => each["connection-name"] === name);
  if (!connection) throw noSuchResource(CONNECTIONS, String(name));
  const { driver, password, "password-env": variable } = connection;
  const plan = planOf(
    { ...job, driver, passwordEnv: variable || undefined },
    { name: "job", folder: call.session.folderPath },
  );
  return password === "" ? plan : { ...plan, source: { ...plan.source, password } };
}

/** `output` answers whether more is wanted. */
async function runJob(
  call: Call,
  plan: Plan,
  output: (bytes: Buffer) => boolean | Promise<boolean>,
): Promise<void> {
  if (jobsRunning >= MAX_JOBS) throw busyError("MR SQL jobs");
  const enough = new AbortController();
  const signal = AbortSignal.any([call.signal, enough.signal]);
  const onLog = (message: string): void => call.session.log({ level: "info", message });
  jobsRunning++;
  try {
    await runPlan(plan, { session: call.session, limits: call.site.limits, signal, onLog }, async (bytes) => {
      if (!(await output(bytes))) enough.abort();
    });
  } catch (error) {
    if (!enough.signal.aborted) throw error;
  } finally {
    jobsRunning--;
  }
}
