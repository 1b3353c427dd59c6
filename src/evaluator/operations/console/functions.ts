import { catalog, type CatalogEntry } from "../../../javascript/functions/catalog.ts";
import type { Operation } from "../operation.ts";

export const functions: Operation<undefined, Omit<CatalogEntry, "row">[]> = {
  updates: false,
  run: () => catalog().map(({ row: _, ...entry }) => entry),
};
