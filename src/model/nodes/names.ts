// One pool of names and prefixes per process, so that names compare as integers in every table.
// Ids mean nothing outside the process: stored tables carry their own dictionary.

/** The name of a node that has none. It differs from the JSON key "". */
export const NO_NAME = 0;
export const NO_PREFIX = 0;

const namespaces: string[] = [""];
const locals: string[] = [""];
const nameIds = new Map<string, Map<string, number>>();

const prefixes: string[] = [""];
const prefixIds = new Map<string, number>([["", NO_PREFIX]]);

export function nameId(namespace: string, local: string): number {
  let ids = nameIds.get(namespace);
  if (ids === undefined) nameIds.set(namespace, (ids = new Map<string, number>()));
  let id = ids.get(local);
  if (id === undefined) {
    id = locals.length;
    namespaces.push(namespace);
    locals.push(local);
    ids.set(local, id);
  }
  return id;
}

/** With the prefixes. None is ever removed. */
export function pooledNames(): number {
  return locals.length + prefixes.length;
}

export function namespaceOf(name: number): string {
  return namespaces[name];
}

export function localOf(name: number): string {
  return locals[name];
}

export function prefixId(prefix: string): number {
  let id = prefixIds.get(prefix);
  if (id === undefined) prefixIds.set(prefix, (id = prefixes.push(prefix) - 1));
  return id;
}

export function prefixText(prefix: number): string {
  return prefixes[prefix];
}
