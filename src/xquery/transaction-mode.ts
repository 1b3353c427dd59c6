import { CoppiceError } from "../model/errors.ts";
import type { TransactionMode } from "./runnable.ts";

export const BOOLEANS = { false: false, true: true, 0: false, 1: true };

export const TRANSACTION_MODES = {
  auto: { update: undefined, explicitCommit: false },
  "query-single-statement": { update: false, explicitCommit: false },
  "update-auto-commit": { update: true, explicitCommit: false },
  "multi-auto": { update: undefined, explicitCommit: true },
  query: { update: false, explicitCommit: true },
  update: { update: true, explicitCommit: true },
} satisfies Record<string, TransactionMode>;

export function modeName({ update, explicitCommit = false }: TransactionMode): string | undefined {
  const modes = Object.entries(TRANSACTION_MODES);
  return modes.find(([, mode]) => mode.update === update && mode.explicitCommit === explicitCommit)?.[0];
}

/** From an eval's options or a prolog's. It holds only what they say, so it can be laid over another mode. */
export function readMode(options: ReadonlyMap<string, string>): TransactionMode {
  return {
    ...choose(options, "transaction-mode", TRANSACTION_MODES),
    ...(options.has("update") && { update: choose(options, "update", { auto: undefined, ...BOOLEANS }) }),
    ...(options.has("commit") && {
      explicitCommit: choose(options, "commit", { auto: false, explicit: true }),
    }),
  };
}

/** The meaning of an option's value, or nothing if the option is not given. */
export function choose<Meaning>(
  options: ReadonlyMap<string, string>,
  name: string,
  meanings: Readonly<Record<string, Meaning>>,
): Meaning | undefined {
  const value = options.get(name);
  if (value === undefined) return undefined;
  if (Object.hasOwn(meanings, value)) return meanings[value];
  const known = Object.keys(meanings).filter((key) => !/^\d$/.test(key));
  throw new CoppiceError(
    "XDMP-INVOPTVAL",
    `The option ${name} is one of ${known.join(", ")}, not "${value}"`,
  );
}
