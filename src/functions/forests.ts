// Forests are only names. All documents count as being in the first, so that a job run for each forest sees each document once.
import { databaseProperties, requireDatabase, resourceId } from "../database/config/configuration.ts";
import { stringOf } from "../model/atomize.ts";
import { CtsQuery } from "../model/cts/query.ts";
import { CoppiceError } from "../model/errors.ts";
import type { Sequence } from "../model/item.ts";
import { membersOf } from "../model/marklogic-values.ts";
import type { CallContext } from "../xquery/context.ts";

/** The query, or one that matches nothing. No forests means all. */
export function inForests<Query extends CtsQuery | undefined>(
  { services }: CallContext,
  query: Query,
  forests: Sequence = [],
): Query | CtsQuery {
  const wanted = forests.flatMap(membersOf).map(stringOf);
  if (wanted.length === 0) return query;
  const { configuration, database } = services.surroundings.snapshot();
  const ids = databaseProperties(requireDatabase(configuration, database)).forest.map((name) =>
    String(resourceId("forest", name)),
  );
  const unknown = wanted.find((id) => !ids.includes(id));
  if (unknown !== undefined)
    throw new CoppiceError("XDMP-NOSUCHFOREST", `The database ${database} has no forest ${unknown}`);
  return wanted.includes(ids[0]) ? query : new CtsQuery("or", []);
}
