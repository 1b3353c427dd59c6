// What a script finds of the parts of MarkLogic that coppice does not have.
import { camelCase } from "../../model/name-case.ts";
import type { Crossing } from "../../sandbox/sandbox.ts";
import { ownScript } from "../../sandbox/script.ts";
import { UNSUPPORTED_FUNCTIONS, unsupportedArea, unsupportedError } from "../../xquery/unsupported-areas.ts";
import type { Realm } from "../realm.ts";

const ANY_MEMBER = `(fail) => new Proxy({}, {
  get: (target, name) => typeof name === "string" && !(name in target) ? function () { fail(name) } : target[name],
})`;

/** A global such as `sem`, each of whose members is a function that fails. */
export function createUnsupportedNamespace(realm: Realm, prefix: string): Crossing {
  const { sandbox } = realm;
  const fail = sandbox.expose((name) => refuse(`${prefix}:`, `${prefix}.${name as string}`));
  return sandbox.call(sandbox.run(ownScript(ANY_MEMBER)), fail);
}

/** Gives `cts` or `xdmp` those of its members that fail. */
export function addUnsupportedMembers(realm: Realm, prefix: string, namespace: Crossing): void {
  const labels = UNSUPPORTED_FUNCTIONS.filter((label) => label.startsWith(`${prefix}:`));
  if (labels.length === 0) return;
  const names = labels.map((label) => camelCase(label.slice(prefix.length + 1)));
  const create = realm.sandbox.expose((place) => {
    const index = realm.number(place);
    return realm.sandbox.expose(() => refuse(labels[index], `${prefix}.${names[index]}`));
  });
  realm.use("defineLazily", namespace, names.join(" "), create);
}

function refuse(label: string, name: string): never {
  throw unsupportedError("XDMP-UNDFUN", name, unsupportedArea(label) as string);
}
