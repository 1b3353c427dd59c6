import type { Outcome } from "../../host/requests.ts";
import type { SqlQuery } from "../../mrsql/driver.ts";
import { sqlite } from "../../mrsql/drivers/sqlite.ts";
import { driverError } from "../../mrsql/errors.ts";
import { createRowEncoder } from "../../mrsql/json-rows.ts";
import { callHost } from "../../pool/channel.ts";

export function handle(query: SqlQuery): Outcome<"sqlite"> {
  let rows = 0;
  try {
    for (const chunk of createRowEncoder(query.decimals)(sqlite(query))) {
      callHost("send", chunk);
      rows += chunk.count;
    }
  } catch (error) {
    throw driverError(error, rows, undefined);
  }
  return { result: undefined };
}
