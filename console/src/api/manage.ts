import { getJson, request } from "./client.ts";

export type Properties = Readonly<Record<string, unknown>>;
export type Kind = "database" | "user" | "role" | "privilege" | "connection" | "task-server";

export interface Stand {
  readonly id: number;
  readonly documents: number;
  readonly deletedDocuments: number;
  readonly bytes: number;
  readonly merging: boolean;
}

export interface Index {
  readonly id: string;
  readonly description: string;
  /** The database property that lists it, and its entry there. */
  readonly property: string;
  readonly definition: Properties;
  readonly bytes: number;
  /** From 0 to 1. */
  readonly built: number;
}

export interface Database {
  readonly name: string;
  readonly documents: number;
  readonly deletedDocuments: number;
  readonly bytes: number;
  readonly stands: readonly Stand[];
  readonly merges: number;
  readonly indexes: readonly Index[];
  /** Why indexes were taken out again. */
  readonly withdrawn: readonly { readonly code: string; readonly message: string }[];
}

const parameters = { format: "json" };
const pathOf = (kind: Kind, name: string) => `/manage/v2/${kind}s/${encodeURIComponent(name)}`;

export async function getDatabases(signal: AbortSignal) {
  return (await getJson<{ databases: Database[] }>("/coppice/v1/databases", {}, signal)).databases;
}

export function getDatabase(name: string, signal: AbortSignal) {
  return getJson<Database>(`/coppice/v1/databases/${encodeURIComponent(name)}`, {}, signal);
}

export async function listNames(kind: Kind, signal: AbortSignal): Promise<string[]> {
  type List = Record<string, { "list-items": { "list-item"?: { nameref: string }[] } }>;
  const list = await getJson<List>(`/manage/v2/${kind}s`, parameters, signal);
  const items = list[`${kind}-default-list`]["list-items"]["list-item"] ?? [];
  return items.map(({ nameref }) => nameref).sort((a, b) => a.localeCompare(b));
}

export function getProperties<Value = Properties>(kind: Kind, name: string, signal?: AbortSignal) {
  return getJson<Value>(`${pathOf(kind, name)}/properties`, parameters, signal);
}

/** What is left out keeps its value, and a list is replaced whole. */
export async function putProperties(kind: Kind, name: string, json: Properties): Promise<void> {
  await request("PUT", `${pathOf(kind, name)}/properties`, { parameters, json });
}

/** Changes one of a database's lists of indexes. It answers at once, and the build runs on. */
export async function changeIndexes(
  database: string,
  property: string,
  change: (entries: readonly Properties[]) => Properties[],
) {
  const { [property]: entries = [] } = await getProperties<Record<string, Properties[]>>(
    "database",
    database,
  );
  await putProperties("database", database, { [property]: change(entries) });
}

export async function create(kind: Kind, json: Properties): Promise<void> {
  await request("POST", `/manage/v2/${kind}s`, { parameters, json });
}

export async function remove(kind: Kind, name: string): Promise<void> {
  await request("DELETE", pathOf(kind, name));
}
