// Results as rows with named cells, which the table, the chart and the map show.
import type { Item } from "../api/query.ts";
import type { ItemStore } from "./item-store.ts";
import { LONGEST_PARSED, type Tree, treeOf, treesOf } from "./tree.ts";

export type Row = ReadonlyMap<string, string>;

export interface Rows {
  readonly total: number;
  /** Stops early where the items are too large to parse in good time. */
  slice(from: number, to: number): Row[];
}

const DEEPEST = 4;
const MOST_COLUMNS = 60;

/** An item is a row, unless it is alone and holds a list: then the list's members are. */
export function rowsOf(store: ItemStore): Rows {
  const members = store.kept === 1 && listIn(treeOf([...store.items()][0]));
  if (members)
    return { total: members.length, slice: (from, to) => members.slice(from, to).map((row) => row()) };
  const slice = (from: number, to: number) => {
    const items: Item[] = [];
    let size = 0;
    for (const item of store.items(from, to)) {
      if ((size += item.value.length) > LONGEST_PARSED && items.length > 0) break;
      items.push(item);
    }
    return treesOf(items).map(rowOf);
  };
  return { total: store.kept, slice };
}

function listIn({ kind, children = [] }: Tree): (() => Row)[] | false {
  const isList =
    kind === "array" || (children.length > 1 && children.every(({ name }) => name === children[0].name));
  if (isList) return children.map((child) => () => rowOf(child));
  // An object whose members are alike is a table by key.
  const isByKey =
    kind === "object" && children.length > 1 && children.every(({ kind }) => kind === children[0].kind);
  return isByKey && children.map((child) => () => new Map([["key", child.name!], ...rowOf(child)]));
}

function rowOf(tree: Tree): Row {
  const row = new Map<string, string>();
  const add = (path: readonly string[], value: string) => {
    const column = path.join(".") || "value";
    if (row.has(column)) row.set(column, `${row.get(column)}, ${value}`);
    else if (row.size < MOST_COLUMNS) row.set(column, value);
  };
  const visit = ({ kind, value, attributes = [], children = [] }: Tree, path: readonly string[]) => {
    if (path.length > DEEPEST || kind === "comment") return;
    if (value !== undefined) add(path, value);
    else if (kind === "element" && attributes.length + children.length === 0) add(path, "");
    for (const [name, text] of attributes) if (!name.startsWith("xmlns")) add([...path, `@${name}`], text);
    for (const child of children) visit(child, child.name === undefined ? path : [...path, child.name]);
  };
  visit(tree, []);
  return row;
}

export interface Field {
  readonly name: string;
  readonly kind: "number" | "time" | "text";
}

const NUMBER = /^\s*[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?\s*$/i;
const TIME = /^\d{4}-\d\d-\d\d/;

export function numberIn(row: Row, name: string): number | null {
  const text = row.get(name) ?? "";
  return NUMBER.test(text) ? Number(text) : null;
}

/** A date alone is a day where the browser is. */
export function secondsIn(row: Row, name: string): number {
  const text = row.get(name) ?? "";
  return Date.parse(text.includes("T") ? text : `${text.slice(0, 10)}T00:00`) / 1000;
}

export function fieldsOf(rows: readonly Row[]): Field[] {
  const names = [...new Set(rows.flatMap((row) => [...row.keys()]))].slice(0, MOST_COLUMNS);
  return names.map((name) => {
    const values = rows.map((row) => row.get(name) ?? "").filter((value) => value !== "" && value !== "null");
    const isAll = (pattern: RegExp) => values.length > 0 && values.every((value) => pattern.test(value));
    return { name, kind: isAll(NUMBER) ? "number" : isAll(TIME) ? "time" : "text" };
  });
}
