import { type BackupInput, writeBackup } from "../../host/backup/write-backup.ts";
import type { Outcome } from "../../host/requests.ts";
import type { RequestContext } from "../context.ts";
import { host } from "../host-calls.ts";

export function handle(input: BackupInput, { reader }: RequestContext): Outcome<"backup"> {
  return { result: writeBackup(reader.store, host.identity(), input) };
}
