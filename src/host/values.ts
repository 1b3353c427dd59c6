import { CoppiceError } from "../model/errors.ts";
import type { PortableEntry, PortableItem, PortableSequence, PortableVariables } from "../model/portable.ts";

/**
 * A value for an external variable.
 *
 * | JavaScript             | XQuery                                             |
 * | ---------------------- | -------------------------------------------------- |
 * | string, boolean        | xs:string, xs:boolean                              |
 * | whole number, bigint   | xs:integer                                         |
 * | other number           | xs:double                                          |
 * | Date, Uint8Array       | xs:dateTime, xs:base64Binary                       |
 * | null, undefined        | the empty sequence                                 |
 * | array                  | a sequence; within an array or object, json:array  |
 * | object                 | json:object, which is a map:map                    |
 */
export type InputValue =
  | string
  | boolean
  | number
  | bigint
  | Date
  | Uint8Array
  | null
  | undefined
  | readonly InputValue[]
  | { readonly [key: string]: InputValue };

/**
 * An item of a result.
 *
 * | XQuery                              | JavaScript                                                 |
 * | ----------------------------------- | ---------------------------------------------------------- |
 * | xs:boolean                          | boolean                                                    |
 * | numbers                             | number; an integer that a number would round is a bigint   |
 * | xs:dateTime                         | Date                                                       |
 * | binary values and nodes             | Uint8Array                                                 |
 * | other atomic values                 | string                                                     |
 * | XML document, element, comment, PI  | string of XML                                              |
 * | attribute or text node              | string of its value                                        |
 * | JSON nodes, maps and arrays         | objects, arrays, null and so on                            |
 */
export type ResultValue =
  | string
  | boolean
  | number
  | bigint
  | Date
  | Uint8Array
  | null
  | ResultValue[]
  | { [key: string]: ResultValue };

/** To XQuery an array is a sequence. For JavaScript, `keepsArrays` leaves it an array. */
export function toPortableVariables(
  variables: Readonly<Record<string, InputValue>>,
  keepsArrays: boolean = false,
): PortableVariables {
  return Object.entries(variables).map(([name, value]) => {
    const values = Array.isArray(value) && !keepsArrays ? (value as unknown[]) : [value];
    return [name, values.flatMap((member) => toPortable(member, name))];
  });
}

function toPortable(value: unknown, name: string): PortableSequence {
  return value === null || value === undefined ? [] : [toPortableItem(value, name)];
}

function toPortableItem(value: NonNullable<unknown>, name: string): PortableItem {
  if (typeof value === "string" || typeof value === "boolean") return value;
  if (typeof value === "bigint") return { type: "xs:integer", text: String(value) };
  if (typeof value === "number") {
    // Adding 0 turns -0 into 0.
    if (Number.isSafeInteger(value)) return value + 0;
    return { type: "xs:double", text: String(value).replace("Infinity", "INF") };
  }
  if (value instanceof Date && !Number.isNaN(value.getTime()))
    return { type: "xs:dateTime", text: value.toISOString() };
  if (value instanceof Uint8Array)
    return { type: "xs:base64Binary", text: Buffer.from(value).toString("base64") };
  if (Array.isArray(value))
    return { type: "json:array", members: Array.from(value, (member) => toPortable(member, name)) };
  const tag = Object.prototype.toString.call(value).slice("[object ".length, -1);
  if (tag !== "Object")
    throw new CoppiceError("XDMP-ARGTYPE", `$${name} holds a ${tag} that has no XQuery value`);
  const entries = Object.entries(value).map(([key, member]): PortableEntry => [
    key,
    toPortable(member, name),
  ]);
  return { type: "json:object", entries };
}
