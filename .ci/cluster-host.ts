// One host of check-cluster-faults.ts. It runs any task, and moves money until its input ends. Arguments: DATA ACCOUNTS
import { randomInt, randomUUID } from "node:crypto";
import { writeSync } from "node:fs";
import type * as Library from "../src/index.ts";

const { open } = (await import(new URL("../dist/index.js", import.meta.url).href)) as typeof Library;

const PROLOG = `declare variable $from external; declare variable $to external; declare variable $id external;
  declare function local:add($uri, $amount) {
    xdmp:node-replace(doc($uri)/account, <account>{ xs:integer(doc($uri)/account) + $amount }</account>)
  };`;
/** Its URI is new in each run, so a transfer that was applied twice would show. */
const RECORD = `xdmp:document-insert("/transfers/" || xdmp:random(), <transfer id="{ $id }" from="{ $from }" to="{ $to }"/>)`;
const MOVE = `local:add($from, -1), local:add($to, 1), ${RECORD}`;
const TRANSFERS = [
  `${PROLOG} ${MOVE}`,
  // Locks in any order make deadlocks across hosts.
  `${PROLOG} xdmp:lock-for-update($from), xdmp:lock-for-update($to), ${MOVE}`,
  `declare option xdmp:transaction-mode "update"; ${PROLOG} local:add($from, -1);
   ${PROLOG} local:add($to, 1), ${RECORD}, xdmp:commit()`,
];

const [data, accounts] = [process.argv[2], Number(process.argv[3])];
const db = await open(data, { runTasks: "all" });
const say = (...words: unknown[]) => writeSync(1, `${words.join(" ")}\n`);
let isWanted = true;
process.stdin.resume().on("end", () => (isWanted = false));

async function transfer(code: string): Promise<void> {
  const first = randomInt(accounts);
  const [from, to] = [first, (first + 1 + randomInt(accounts - 1)) % accounts].map(
    (n) => `/accounts/${n}.xml`,
  );
  const id = randomUUID();
  try {
    await db.xquery(code, { from, to, id });
    say("acknowledged", id);
  } catch (error) {
    if ((error as Library.CoppiceError).code !== "XDMP-DEADLOCK") throw error;
    say("refused", id);
  }
}

await Promise.all(
  TRANSFERS.map(async (code) => {
    while (isWanted) {
      await transfer(code);
      say("total", ...(await db.xquery("sum(/account)")));
    }
  }),
);
await db.close();
