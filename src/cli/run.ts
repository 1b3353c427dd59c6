import { runToText } from "../host/run-module.ts";
import type { PortableVariables } from "../model/portable.ts";
import { type LimitOptions, limitsFrom, moduleFrom, type ModuleOptions } from "./module-options.ts";
import { sayProfile } from "./profile.ts";
import { print, UsageError } from "./report.ts";
import { workOffTasks } from "./tasks.ts";
import { fail, withSession } from "./with-session.ts";

export interface RunOptions extends ModuleOptions, LimitOptions {
  readonly var?: readonly [name: string, value: string][];
  readonly wait: boolean;
  readonly profile?: boolean;
  readonly json?: boolean;
}

export async function run(file: string | undefined, options: RunOptions): Promise<void> {
  if (options.json && !options.profile)
    throw new UsageError("--json is the form of a profile, so it needs --profile");
  const moduleRun = {
    module: moduleFrom(file, options),
    variables: variablesFrom(options),
    limits: limitsFrom(options),
    options: options.profile ? { profile: [] } : undefined,
  };
  await withSession(options, options.wait ? "own" : "none", async (session) => {
    // What was spawned before an error still runs.
    await runToText(session, moduleRun, print).then(
      ({ profile }) => profile && sayProfile(profile, options.json ?? false),
      (error: unknown) => session.isClosed || fail(error),
    );
    if (session.hasJoined) await workOffTasks(session);
  });
}

export function variablesFrom(options: RunOptions): PortableVariables {
  return (options.var ?? []).map(([name, text]) => [name, [{ type: "xs:untypedAtomic", text }]]);
}
