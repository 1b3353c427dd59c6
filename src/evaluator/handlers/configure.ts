import { applyProperties } from "../../database/config/apply.ts";
import { requireDatabase } from "../../database/config/configuration.ts";
import { differences } from "../../database/config/differences.ts";
import { indexesOf } from "../../database/config/indexes.ts";
import { Transaction } from "../../database/transaction.ts";
import type { ConfigureInput } from "../../host/configure.ts";
import type { Outcome } from "../../host/requests.ts";
import { CoppiceError } from "../../model/errors.ts";
import type { RequestContext } from "../context.ts";

export function handle(input: ConfigureInput, context: RequestContext): Outcome<"configure"> {
  const snapshot = context.snapshot();
  const before = snapshot.configuration;
  if (input.ifVersion !== undefined && input.ifVersion !== before.version)
    return { result: { changes: [], needless: [], indexes: [] } };
  const { configuration, databases, needless } = applyProperties(
    before,
    input.properties,
    input.database,
    snapshot.compilePath,
  );
  const changes = differences(before, configuration);
  const indexes = databases.map((database) => ({
    database,
    ids: indexesOf(requireDatabase(configuration, database)).map(({ id }) => id),
  }));
  const result = { changes, needless, indexes };
  if (input.dryRun || JSON.stringify(configuration) === JSON.stringify(before)) return { result };

  const drops = changes.filter(({ action }) => action === "drop").map(({ what }) => what);
  if (drops.length > 0 && !input.allowDrop) {
    throw new CoppiceError(
      "COPPICE-WOULDDROP",
      `Nothing was changed, because this would drop ${drops.join(", and ")}. Allow this with --allow-drop ` +
        "(allowDrop in the library). A list of indexes replaces the stored one, so it must have those to keep",
    );
  }
  const transaction = new Transaction(() => snapshot, { update: true }, context);
  transaction.configure(configuration);
  return { result, update: transaction.prepare() };
}
