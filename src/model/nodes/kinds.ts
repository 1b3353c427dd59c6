// A row's tag holds its kind in the low bits and its name id above them.
export const KIND_BITS = 4;
export const KIND_MASK = 15;

export const DOCUMENT = 0;
export const ELEMENT = 1;
/** Also a JSON string, which has its property's name. */
export const TEXT = 2;
export const COMMENT = 3;
/** Its name's local part is the target. */
export const PROCESSING_INSTRUCTION = 4;
export const ATTRIBUTE = 5;
/** Its name's local part is the prefix; its value is the URI, or empty to undeclare. */
export const NAMESPACE = 6;
export const BINARY = 7;
export const OBJECT = 8;
/** Its members carry its name. */
export const ARRAY = 9;
/** Its value is the number as JSON writes it. */
export const NUMBER = 10;
/** Its value is "true" or "false". */
export const BOOLEAN = 11;
export const NULL = 12;

/** What xdmp:node-kind calls each kind. */
export const KIND_NAMES: readonly string[] = [
  "document",
  "element",
  "text",
  "comment",
  "processing-instruction",
  "attribute",
  "namespace",
  "binary",
  "object",
  "array",
  "number",
  "boolean",
  "null",
];

export function tagOf(kind: number, name: number): number {
  return kind | (name << KIND_BITS);
}

/** Attribute and namespace rows belong to their element without being its children. */
export function isAttached(kind: number): boolean {
  return kind === ATTRIBUTE || kind === NAMESPACE;
}

export function isJsonContainer(kind: number): boolean {
  return kind === OBJECT || kind === ARRAY;
}
