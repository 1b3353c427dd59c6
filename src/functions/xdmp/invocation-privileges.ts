import { databaseNamed } from "../../database/config/configuration.ts";
import { directoryOf } from "../../database/security/directory.ts";
import type { CallContext } from "../../xquery/context.ts";
import { type EvalOptions, FILE_SYSTEM } from "../../xquery/runnable.ts";

/** The privileges of the options start with this, as in xdmp-eval-in. */
export type Verb = "xdmp-eval" | "xdmp-invoke" | "xdmp-spawn";

/** An option that only repeats the caller's own setting needs nothing. */
export function checkOptions({ services }: CallContext, verb: Verb, options: EvalOptions): void {
  const { principal, surroundings } = services;
  if (principal.isAdmin) return;
  const { configuration, database } = surroundings.snapshot();
  const current = surroundings.modules;
  const named = (given: string | undefined, own: string | undefined): string | undefined =>
    given === undefined ? own : databaseNamed(configuration, given);
  if (named(options.database, database) !== database) principal.require(`${verb}-in`);
  const modules = options.modules === FILE_SYSTEM ? undefined : named(options.modules, current.database);
  const [root, ownRoot] = [options.root ?? current.root, current.root].map((each) => each.replace(/\/$/, ""));
  if (modules !== current.database || root !== ownRoot)
    principal.require(`${verb}-modules-change${modules === undefined ? "-file" : ""}`);
  if (options.run.timestamp !== undefined) principal.require("xdmp-timestamp");
}

/** The name that the option user-id stands for. Nothing if that is the caller. */
export function otherUser({ services }: CallContext, id: string | undefined): string | undefined {
  const { principal, surroundings } = services;
  if (id === undefined || id === principal.id) return undefined;
  principal.require("xdmp-login");
  return directoryOf(surroundings.snapshot().configuration).userWithId(id)["user-name"];
}
