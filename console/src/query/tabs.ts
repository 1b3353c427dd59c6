// The open queries and the history, which survive a reload, and the runs, which do not.
import { computed, signal } from "@preact/signals";
import { type Query, type QueryLanguage, runQuery } from "../api/query.ts";
import { Run } from "../results/run.ts";
import { database } from "../shell/database.tsx";
import { storedForUser } from "../shell/stored.ts";

export interface Tab {
  readonly id: string;
  readonly name: string;
  readonly language: QueryLanguage;
  readonly code: string;
  readonly view: string;
}

export interface PastQuery extends Query {
  readonly at: number;
}

export class QueryRun extends Run {
  readonly query: Query;

  constructor(query: Query) {
    super((onLines, signal) => runQuery(query, onLines, signal), query.database);
    this.query = query;
  }
}

const HISTORY_LENGTH = 100;
/** The browser gives a site about five megabytes, and the open tabs need them more. */
const LONGEST_IN_HISTORY = 20_000;

export const tabs = storedForUser<readonly Tab[]>("tabs", [newTab([])]);
export const history = storedForUser<readonly PastQuery[]>("history", []);
export const runs = signal<Readonly<Partial<Record<string, QueryRun>>>>({});

const chosen = storedForUser("tab", "", sessionStorage);
export const currentTab = computed(() => tabs.value.find(({ id }) => id === chosen.value) ?? tabs.value[0]);

function newTab(others: readonly Tab[]): Tab {
  let number = 1;
  while (others.some(({ name }) => name === `Query ${number}`)) number++;
  return {
    id: Math.random().toString(36).slice(2),
    name: `Query ${number}`,
    language: "xquery",
    code: "",
    view: "tree",
  };
}

export function chooseTab({ id }: Tab): void {
  chosen.value = id;
}

export function addTab(content: Partial<Tab> = {}): Tab {
  // A tab that has never been used gives way to one with code.
  const kept = tabs.value.filter(({ code }) => code !== "" || !content.code);
  const tab = { ...newTab(kept), ...content };
  tabs.value = [...kept, tab];
  chooseTab(tab);
  return tab;
}

export function changeTab({ id }: Tab, change: Partial<Tab>): void {
  tabs.value = tabs.value.map((tab) => (tab.id === id ? { ...tab, ...change } : tab));
}

/** Its code goes to the history, so that closing loses nothing. */
export function closeTab(tab: Tab): void {
  const { [tab.id]: run, ...otherRuns } = runs.value;
  const others = tabs.value.filter(({ id }) => id !== tab.id);
  const neighbour = others[Math.max(0, tabs.value.indexOf(tab) - 1)];
  run?.cancel();
  remember(queryOf(tab));
  if (tab === currentTab.value && neighbour) chooseTab(neighbour);
  runs.value = otherRuns;
  tabs.value = neighbour ? others : [newTab([])];
}

export function runTab(tab: Tab): void {
  if (tab.code.trim() === "") return;
  remember(queryOf(tab));
  runs.value = { ...runs.value, [tab.id]: new QueryRun(queryOf(tab)) };
}

function queryOf({ code, language }: Tab): Query {
  return { code, language, database: database.value };
}

function remember(query: Query): void {
  if (query.code.trim() === "" || query.code.length > LONGEST_IN_HISTORY) return;
  const others = history.value.filter(
    ({ code, language }) => code !== query.code || language !== query.language,
  );
  history.value = [{ ...query, at: Date.now() }, ...others].slice(0, HISTORY_LENGTH);
}
