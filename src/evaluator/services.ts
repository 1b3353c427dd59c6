import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import type { Transaction } from "../database/transaction.ts";
import { CoppiceError } from "../model/errors.ts";
import type { Sequence } from "../model/item.ts";
import { sleep } from "../pool/channel.ts";
import type { Services } from "../xquery/context.ts";
import type { Invocation, Modules } from "../xquery/runnable.ts";
import type { RequestContext } from "./context.ts";
import { host } from "./host-calls.ts";
import type { Caller } from "./invocations.ts";
import { isWithin, statFile } from "./modules/folder-shelf.ts";
import type { Spawns } from "./spawns.ts";

/** What one run of a statement can ask of the world. */
export class StatementServices implements Services {
  private readonly caller: Caller;
  private readonly transaction: Transaction;
  private readonly spawns: Spawns;

  constructor(modules: Modules, context: RequestContext, transaction: Transaction, spawns: Spawns) {
    this.caller = { ...context, modules };
    this.transaction = transaction;
    this.spawns = spawns;
  }

  log(level: string, message: string): void {
    host.log({ level, message });
  }

  sleep(milliseconds: number): void {
    this.spawns.flush();
    sleep(milliseconds);
  }

  spawn(invocation: Invocation, options: ReadonlyMap<string, string>): Sequence {
    return this.spawns.add(invocation, options, this.caller);
  }

  declareUpdate(explicitCommit: boolean): void {
    if (explicitCommit) throw new CoppiceError("COPPICE-UNSUPPORTED", "explicitCommit is not supported");
    this.transaction.isUpdate = true;
  }

  /** Only files under the modules root can be read, and only by a request that is allowed to. */
  readResource(uri: string): Uint8Array | undefined {
    const { root, database, readsFiles } = this.caller.modules;
    if (!readsFiles || database !== undefined || !uri.startsWith("file:///")) return undefined;
    const file = fileURLToPath(uri);
    return isWithin(root, file) && statFile(file) ? readFileSync(file) : undefined;
  }
}
