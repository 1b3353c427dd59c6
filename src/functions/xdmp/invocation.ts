// The arguments that eval, invoke and spawn share.
import { CoppiceError } from "../../model/errors.ts";
import type { Item, Sequence } from "../../model/item.ts";
import { MutableMap } from "../../model/marklogic-values.ts";
import { BOOLEANS, choose } from "../../model/options.ts";
import { describeItem } from "../../model/types/describe.ts";
import type { CallContext, Variables } from "../../xquery/context.ts";
import type { EvalOptions, Invocation, Target } from "../../xquery/runnable.ts";
import { knownCollation, DIALECTS } from "../../xquery/syntax/static-context.ts";
import { readMode } from "../../xquery/transaction-mode.ts";
import { checkOptions, otherUser, type Verb } from "./invocation-privileges.ts";
import { readKnownOptions } from "./options.ts";

const SHARED_OPTIONS = [
  ...["database", "modules", "root", "isolation", "update", "commit", "transaction-mode", "timestamp"],
  ...["static-check", "default-xquery-version", "default-collation", "prevent-deadlocks", "ignore-amps"],
  "user-id",
];
const ISOLATIONS = { "different-transaction": false, "same-statement": true };

/** `ownNames` are the options that only this function has. Those that were given come back in `own`. */
export function readInvocation(
  context: CallContext,
  verb: Verb,
  target: Target,
  vars: Sequence | undefined,
  options: Item | undefined,
  ownNames: readonly string[] = [],
): { invocation: Invocation; own: ReadonlyMap<string, string> } {
  const given = readKnownOptions(options, [...ownNames, ...SHARED_OPTIONS]);
  const own = new Map<string, string>();
  for (const [name, value] of given) if (ownNames.includes(name)) own.set(name, value);
  const variables = readVariables(vars ?? []);
  const read = readEvalOptions(given, otherUser(context, given.get("user-id")));
  checkOptions(context, verb, read);
  return { invocation: { target, caller: context.moduleUri, variables, options: read }, own };
}

function readEvalOptions(given: ReadonlyMap<string, string>, user: string | undefined): EvalOptions {
  return {
    user,
    ignoreAmps: choose(given, "ignore-amps", BOOLEANS),
    database: given.get("database"),
    modules: given.get("modules"),
    root: given.get("root"),
    sameStatement: choose(given, "isolation", ISOLATIONS),
    preventDeadlocks: choose(given, "prevent-deadlocks", BOOLEANS),
    defaults: {
      dialect: choose(given, "default-xquery-version", DIALECTS),
      collation: readCollation(given.get("default-collation")),
    },
    run: {
      ...readMode(given),
      timestamp: readTimestamp(given.get("timestamp")),
      staticCheck: choose(given, "static-check", BOOLEANS),
    },
  };
}

function readCollation(uri: string | undefined): string | undefined {
  if (uri === undefined || knownCollation(uri, undefined)) return uri;
  throw new CoppiceError("XDMP-INVOPTVAL", `The default-collation "${uri}" is not supported`);
}

function readTimestamp(text: string = "0"): number | undefined {
  if (/^\d*$/.test(text)) return Number(text) || undefined;
  throw new CoppiceError("XDMP-INVOPTVAL", `A timestamp is a whole number, not "${text}"`);
}

function readVariables(vars: Sequence): Variables {
  const variables = new Map<string, Sequence>();
  for (let index = 0; index < vars.length; index++) {
    const item = vars[index];
    if (item instanceof MutableMap) {
      for (const [name, value] of item.entries) variables.set(name.replace(/^\{\}/, ""), value);
    } else if (typeof item !== "object" || item.family !== "QName") {
      throw new CoppiceError(
        "XDMP-ARG",
        `Variables are maps, or QNames each followed by a value, not ${describeItem(item)}`,
      );
    } else if (++index === vars.length) {
      throw new CoppiceError("XDMP-ARG", `The variable $${String(item)} is not followed by a value`);
    } else {
      variables.set(item.clarkName, [vars[index]]);
    }
  }
  return variables;
}
