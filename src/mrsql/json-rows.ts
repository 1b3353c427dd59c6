import { cellJson } from "./cells.ts";
import type { Cell, Column, Decimals, RowBatch } from "./driver.ts";
import { cellError, noRowsError, sqlError } from "./errors.ts";
import type { Chunk } from "./protocol.ts";

const CHUNK_LENGTH = 2 ** 17;

export function checkColumns(columns: readonly Column[]): void {
  if (columns.length === 0) throw noRowsError();
  const names = new Set<string>();
  for (const { name } of columns) {
    if (names.has(name)) {
      throw sqlError(`The query has two columns named ${JSON.stringify(name)}. Rename one with AS`);
    }
    names.add(name);
  }
}

/** Turns the successive batches of one query into chunks. */
export function createRowEncoder(decimals: Decimals): (batch: RowBatch) => Generator<Chunk> {
  let rowNumber = 0;
  return function* ({ columns, rows }) {
    checkColumns(columns);
    const keys = columns.map(({ name }, index) => `${index > 0 ? "," : ""}${JSON.stringify(name)}:`);
    const rowJson = (row: readonly Cell[]): string => {
      rowNumber++;
      let members = "";
      let index = 0;
      try {
        for (; index < keys.length; index++) {
          members += keys[index] + cellJson(row[index] ?? null, columns[index].type, decimals);
        }
      } catch (error) {
        throw cellError(rowNumber, columns[index].name, (error as Error).message);
      }
      return `{${members}}`;
    };
    let count = 0;
    let members = "";
    for (const row of rows) {
      members += (count++ > 0 ? "," : "") + rowJson(row);
      if (members.length < CHUNK_LENGTH) continue;
      yield { count, data: `[${members}]` };
      count = 0;
      members = "";
    }
    if (count > 0) yield { count, data: `[${members}]` };
  };
}
