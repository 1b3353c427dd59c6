import { checkDatabase, checkRecords } from "../../database/check/check.ts";
import { databaseNames } from "../../database/config/configuration.ts";
import { DatabaseReader } from "../../database/reader.ts";
import type { Outcome } from "../../host/requests.ts";
import { scanRecords } from "../../store/records.ts";
import type { RequestContext } from "../context.ts";

export function handle(_input: undefined, context: RequestContext): Outcome<"check"> {
  const { store, compilePath } = context.reader;
  // What this evaluator has cached, of stands or of the log, says nothing of what is stored now.
  const reader = new DatabaseReader(store, compilePath);
  const checks = databaseNames(reader.manifest(context.pinned).configuration).map(
    (name) => [name, checkDatabase(reader.snapshot(context.pinned, name), store)] as const,
  );
  const records = checkRecords(scanRecords(store, []));
  const ok = records.problems.length === 0 && checks.every(([, { problems }]) => problems.length === 0);
  return { result: { ok, databases: Object.fromEntries(checks), records } };
}
