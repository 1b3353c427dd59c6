import { BOOLEANS, choose } from "../model/options.ts";
import type { TransactionMode } from "./runnable.ts";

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
