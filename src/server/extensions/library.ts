import type { Library } from "../../evaluator/operations/extensions/library.ts";
import type { Call } from "../call.ts";

const FOR_FOLDERS: Library = { database: "Modules", root: "/" };

/** Where the server's extensions are. Nothing is ever written into a folder of modules. */
export function libraryOf({ site }: Call): Library {
  const { database, root } = site.modules;
  return database === undefined ? FOR_FOLDERS : { database, root };
}
