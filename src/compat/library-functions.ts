import { builtInLibrary } from "../functions/libraries/index.ts";
import { remembered } from "../model/remembered.ts";
import type { FunctionDeclaration } from "../xquery/syntax/declarations.ts";
import { parseModules } from "../xquery/syntax/modules.ts";

/** The public functions of a library that comes with coppice. Nothing if there is none at the path. */
export const libraryFunctions = remembered((path): readonly FunctionDeclaration[] | undefined => {
  const library = builtInLibrary(path);
  return (
    library && parseModules(library.text, { uri: library.uri })[0].functions.filter((each) => !each.isPrivate)
  );
});
