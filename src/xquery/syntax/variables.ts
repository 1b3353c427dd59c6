// The bindings of local variables.
import { localVariable } from "./build.ts";
import { parseVariableName } from "./names.ts";
import type { Parser } from "./parser.ts";
import type { Variable } from "./tree.ts";
import { parseTypeDeclaration } from "./types.ts";

/** `$name`, as the binding of a local variable. */
export function parseVariable(parser: Parser): Variable {
  const location = parser.location();
  return localVariable(parseVariableName(parser), location);
}

export function takeVariable(parser: Parser): Variable | undefined {
  return parser.at("$") ? parseVariable(parser) : undefined;
}

/** `$name`, with an optional `as` and type. */
export function parseTypedVariable(parser: Parser): Variable {
  const location = parser.location();
  return localVariable(parseVariableName(parser), location, parseTypeDeclaration(parser));
}

export function requireDistinct(
  parser: Parser,
  variables: readonly (Variable | undefined)[],
  code: string,
): void {
  const seen = new Set<string>();
  for (const variable of variables) {
    if (!variable) continue;
    const { name, location } = variable;
    if (seen.has(name.expanded)) parser.report(code, `The name $${name} is used twice here.`, location);
    seen.add(name.expanded);
  }
}
