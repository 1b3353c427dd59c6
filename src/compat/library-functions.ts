import { builtInLibrary } from "../functions/libraries.ts";
import type { FunctionDeclaration } from "../xquery/syntax/declarations.ts";
import { parseModules } from "../xquery/syntax/modules.ts";

const known = new Map<string, readonly FunctionDeclaration[] | undefined>();

/** The public functions of a library that comes with coppice. Nothing if there is none at the path. */
export function libraryFunctions(path: string): readonly FunctionDeclaration[] | undefined {
  if (!known.has(path)) {
    const library = builtInLibrary(path);
    known.set(
      path,
      library &&
        parseModules(library.text, { uri: library.uri })[0].functions.filter((each) => !each.isPrivate),
    );
  }
  return known.get(path);
}
