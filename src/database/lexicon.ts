import type { Bitmap } from "../index/bitmap.ts";
import type { IndexDefinition } from "../index/columns/definition.ts";
import { mergeValues, type DistinctValue, type ValueOrder } from "../index/columns/distinct.ts";
import { EVERYTHING } from "../index/query.ts";
import type { Snapshot } from "./snapshot.ts";

interface LexiconOptions extends ValueOrder {
  /** The live documents to take from each stand, or undefined for none. By default, all. */
  readonly documents?: (standIndex: number) => Bitmap | undefined;
}

/** The distinct values of an index, in order, read as they are asked for. */
export function distinctValues(
  snapshot: Snapshot,
  index: IndexDefinition,
  options: LexiconOptions = {},
): Generator<DistinctValue> {
  const columns = snapshot.states.flatMap((_, stand) => {
    const within = options.documents
      ? options.documents(stand)
      : snapshot.matching(EVERYTHING, stand, "sure");
    return within ? { column: snapshot.view(stand).stand.column(index), within } : [];
  });
  return mergeValues(columns, options);
}
