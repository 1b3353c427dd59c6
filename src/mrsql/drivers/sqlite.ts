import { statSync } from "node:fs";
import { resolve } from "node:path";
import { DatabaseSync } from "@photostructure/sqlite";
import { integerValue } from "../cells.ts";
import { type Cell, type ColumnType, type Parameter, type RowBatch, type SqlQuery } from "../driver.ts";
import { noRowsError, sqlError } from "../errors.ts";
import { asScalar, checkParameterCount } from "./parameters.ts";

const BUSY_MILLISECONDS = 5000;
const QUOTED_OR_COMMENT = /'[^']*'|"[^"]*"|`[^`]*`|\[[^\]]*\]|--.*|\/\*[^]*?\*\//g;

/** SQLite stores anything in any column, so the declared type is only a hint. */
const TYPES: readonly (readonly [declared: RegExp, type: ColumnType])[] = [
  [/^(decimal|numeric)/i, "decimal"],
  [/^bool/i, "boolean"],
  [/^(datetime|time)/i, "timestamp"],
  [/^json/i, "json"],
];

/** One batch, whose rows are read as they are asked for. */
export function sqlite(query: SqlQuery): RowBatch {
  const file = resolve(query.folder, query.url.replace(/^sqlite:(\/\/)?/i, ""));
  if (!statSync(file, { throwIfNoEntry: false })?.isFile()) throw sqlError(`There is no SQLite file ${file}`);
  const database = new DatabaseSync(file, { readOnly: true, timeout: BUSY_MILLISECONDS });
  const statement = database.prepare(query.sql);
  const declared = statement.columns().map(({ name, type }) => ({ name, type: type ?? "" }));
  // Even on a read-only connection, VACUUM INTO would write a file.
  if (declared.length === 0) throw noRowsError();
  const columns = declared.map(({ name, type }) => ({
    name,
    type: TYPES.find(([pattern]) => pattern.test(type))?.[1] ?? "any",
  }));
  const scales = declared.map(({ type }) => (query.decimals === "string" ? scaleOf(type) : 0));
  statement.setReadBigInts(true);
  statement.setReturnArrays(true);
  function* rows(): Generator<Cell[]> {
    for (const row of statement.iterate(...bindings(query)) as Iterable<Cell[]>) {
      yield row.map((cell, index) => cellOf(cell, scales[index]));
    }
    database.close();
  }
  return { columns, rows: rows() };
}

function scaleOf(declared: string): number {
  return Number(/^(?:decimal|numeric)\s*\(.*,\s*(\d\d?)\s*\)/i.exec(declared)?.[1] ?? 0);
}

/** As strings, decimals keep the zeros of their scale, as they do in other databases. */
function cellOf(cell: Cell, scale: number): Cell {
  if (typeof cell === "bigint") return scale > 0 ? `${cell}.${"0".repeat(scale)}` : integerValue(cell);
  if (scale === 0 || typeof cell !== "number" || !/^-?\d+\.\d+$/.test(String(cell))) return cell;
  return String(cell).replace(/\d+$/, (fraction) => fraction.padEnd(scale, "0"));
}

/** SQLite would ignore a second statement, and bind NULL to a parameter that has no value. */
function bindings({ sql, params }: SqlQuery): unknown[] {
  const code = sql.replace(QUOTED_OR_COMMENT, " ");
  if (/;\s*[^;\s]/.test(code)) throw sqlError("The query must be a single statement");
  const named = code.match(/(?<![\w$])[:@$]\w+/g) ?? [];
  const byName: Record<string, unknown> = {};
  for (const name of named) {
    const key = Array.isArray(params) ? Number(name.slice(1)) - 1 : name.slice(1);
    if (!Object.hasOwn(params, key)) throw sqlError(`"params" has no value for ${name}`);
    byName[name] = bindable((params as Record<string, Parameter>)[key]);
  }
  const places = (code.match(/\?\d*/g) ?? []).reduce(
    (most, mark) => Math.max(most, Number(mark.slice(1)) || most + 1),
    0,
  );
  if (named.length > 0 && places === 0) return [byName];
  if (named.length > 0) throw sqlError("The query cannot mix ? with named parameters");
  return checkParameterCount(params, places).map(bindable);
}

/** A number would be bound as a real, which compares differently with text. */
function bindable(parameter: Parameter): unknown {
  const value = asScalar(parameter);
  return typeof value === "boolean" || Number.isSafeInteger(value) ? BigInt(value as number) : value;
}
