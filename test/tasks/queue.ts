import type { OpenOptions, QueryOptions } from "../../src/index.ts";
import { Workspace } from "../support/command.ts";

/** An open database whose modules are these files, and the messages that it has logged at level info. */
export async function openQueue(files: Record<string, string>, options: OpenOptions = {}) {
  const space = new Workspace(files);
  const logged: string[] = [];
  const db = await space.open({
    ...options,
    onLog: (entry) => logged.push(...(/Info: (.*)/.exec(entry)?.slice(1) ?? [])),
  });
  const run = (code: string, more: QueryOptions = {}) => db.xquery(code, {}, { root: space.path, ...more });
  const counts = async () => (await db.taskStatus()).normal;
  return { space, db, run, logged, counts };
}

/** The options of a spawn, in XQuery. */
export function options(values: Record<string, string | number | boolean>): string {
  const elements = Object.entries(values).map(([name, value]) => `<${name}>${value}</${name}>`);
  return `<options xmlns="xdmp:eval">${elements.join("")}</options>`;
}
