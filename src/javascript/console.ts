import { itemText } from "../formats/serialize/item-text.ts";
import { CoppiceError } from "../model/errors.ts";
import { toItems } from "./from-script.ts";
import { isObject, type Realm } from "./realm.ts";
import type { Crossing } from "../sandbox/sandbox.ts";

const LEVELS: Readonly<Record<string, string>> = {
  log: "info",
  info: "info",
  dir: "info",
  trace: "info",
  debug: "debug",
  warn: "warning",
  error: "error",
};

export function createConsole(realm: Realm): Crossing {
  const names = [...Object.keys(LEVELS), "assert"];
  return realm.addFunctions(realm.use("create"), names, (index, args) => {
    const name = names[index];
    if (name !== "assert") realm.context.services.log(LEVELS[name], format(realm, args));
    else if (!args[0])
      throw new CoppiceError("JS-ASSERT", format(realm, args.slice(1)) || "An assertion failed");
    return undefined;
  });
}

/** Fills in %s, %d and %j, and appends the values that are left. */
function format(realm: Realm, args: readonly Crossing[]): string {
  const [first, ...rest] = args;
  if (typeof first !== "string") return args.map((value) => display(realm, value)).join(" ");
  const filled = first.replace(/%[sdj%]/g, (placeholder) => {
    if (placeholder === "%%") return args.length > 1 ? "%" : placeholder;
    if (rest.length === 0) return placeholder;
    const value = rest.shift();
    if (placeholder === "%j" && typeof value === "string") return JSON.stringify(value);
    return placeholder === "%d" ? String(Number(display(realm, value))) : display(realm, value);
  });
  return [filled, ...rest.map((value) => display(realm, value))].join(" ");
}

function display(realm: Realm, value: Crossing): string {
  if (!isObject(value) || typeof value === "function") return realm.text(value);
  return toItems(realm, value).map(itemText).join(" ");
}
