import type * as Acorn from "acorn";

/** The variables that a pattern declares. */
export function boundNames(pattern: Acorn.Pattern | Acorn.AssignmentProperty | null | undefined): string[] {
  switch (pattern?.type) {
    case "Identifier":
      return [pattern.name];
    case "ObjectPattern":
      return pattern.properties.flatMap(boundNames);
    case "ArrayPattern":
      return pattern.elements.flatMap(boundNames);
    case "Property":
      return boundNames(pattern.value);
    case "AssignmentPattern":
      return boundNames(pattern.left);
    case "RestElement":
      return boundNames(pattern.argument);
    default:
      return [];
  }
}
