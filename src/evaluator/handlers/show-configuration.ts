import { showProperties } from "../../database/config/apply.ts";
import { requireDatabase } from "../../database/config/configuration.ts";
import { hasColumn } from "../../database/stand/layout.ts";
import type { Outcome } from "../../host/requests.ts";
import type { RequestContext } from "../context.ts";

export function handle(_input: undefined, context: RequestContext): Outcome<"show-configuration"> {
  const { configuration, database: name, indexes, states } = context.snapshot();
  const database = requireDatabase(configuration, name);
  const unbuilt = indexes.flatMap((index) => states.filter((state) => !hasColumn(state, index)));
  return {
    result: {
      properties: showProperties(configuration, database),
      bytesToIndex: unbuilt.reduce((sum, state) => sum + state.bytes, 0),
      withdrawn: database.withdrawn ?? {},
    },
  };
}
