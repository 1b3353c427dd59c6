import { builtin } from "../../xquery/builtin.ts";
import { modeName, readMode, TRANSACTION_MODES } from "../../xquery/transaction-mode.ts";
import { integerOf } from "../../model/atomic/numbers.ts";

export const transactionFunctions = [
  builtin({
    signature: "xdmp:transaction() as xs:unsignedLong*",
    effects: ["non-deterministic"],
    doc: "Returns the id of the running transaction. That of a client's is its txid.",
    run: ({ services }) => [integerOf(BigInt(services.surroundings.transactionId))],
  }),
  builtin({
    signature: "xdmp:lock-for-update($uri as xs:string) as empty-sequence()",
    effects: ["updates"],
    doc: "Waits until no other transaction has locked the URI, and keeps others from writing it until this one ends. It need not exist.",
    run: ({ services }, uri: string) => services.surroundings.lockForUpdate(uri),
  }),
  builtin({
    signature: "xdmp:commit() as empty-sequence()",
    effects: ["side-effect"],
    doc: "Commits a multi-statement transaction when the statement ends. Any other commits then anyway.",
    run: ({ services }) => services.surroundings.commit(),
  }),
  builtin({
    signature: "xdmp:rollback() as empty-sequence()",
    effects: ["side-effect"],
    doc: "Ends the statement at once with no result, and drops the updates of its whole transaction.",
    run: ({ services }) => services.surroundings.rollback(),
  }),
  builtin({
    signature: "xdmp:set-transaction-mode($mode as xs:string) as empty-sequence()",
    effects: ["side-effect"],
    doc: `Sets the mode of the module's later transactions: ${Object.keys(TRANSACTION_MODES).join(", ")}.`,
    run: ({ services }, mode: string) => {
      services.surroundings.mode = readMode(new Map([["transaction-mode", mode]]));
    },
  }),
  builtin({
    signature: "xdmp:get-transaction-mode() as xs:string",
    effects: ["reads-mutable"],
    doc: "Returns the mode that the module's next transaction will have.",
    run: ({ services }) => modeName(services.surroundings.mode),
  }),
];
