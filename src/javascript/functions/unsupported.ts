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

/** The names of those members of `cts` or `xdmp` that fail. */
export function unsupportedMembers(prefix: string): string[] {
  return UNSUPPORTED_FUNCTIONS.filter((label) => label.startsWith(`${prefix}:`)).map(memberName);
}

export function refuseMember(prefix: string, name: string): never {
  const isIt = (label: string): boolean => label.startsWith(`${prefix}:`) && memberName(label) === name;
  refuse(UNSUPPORTED_FUNCTIONS.find(isIt) as string, `${prefix}.${name}`);
}

function memberName(label: string): string {
  return camelCase(label.split(":")[1]);
}

function refuse(label: string, name: string): never {
  throw unsupportedError("XDMP-UNDFUN", name, unsupportedArea(label) as string);
}
