/** The message for whatever asks for the schema-aware feature. */
export function needsSchemas(what: string): string {
  return `${what} needs schema awareness, which is out of scope: all nodes are untyped.`;
}
