// Shorthands for the JSON Schemas that the rows of /coppice/v1 carry.

export type JsonSchema = Readonly<Record<string, unknown>>;

/** What the OpenAPI description says of a route, beyond its row. */
export interface Api {
  /** Of the query parameters that are more than any string. */
  readonly parameters?: Readonly<Record<string, JsonSchema>>;
  readonly body?: JsonSchema;
  /** By media type. */
  readonly replies: Readonly<Record<string, JsonSchema>>;
}

export const STRING: JsonSchema = { type: "string" };
export const BOOLEAN: JsonSchema = { type: "boolean" };
export const NUMBER: JsonSchema = { type: "number" };
export const COUNT: JsonSchema = { type: "integer", minimum: 0 };

export function described(schema: JsonSchema, description: string): JsonSchema {
  return { ...schema, description };
}

export function choice(values: readonly string[]): JsonSchema {
  return { type: "string", enum: values };
}

export function arrayOf(items: JsonSchema): JsonSchema {
  return { type: "array", items };
}

export function object(
  required: Record<string, JsonSchema>,
  optional: Record<string, JsonSchema> = {},
): JsonSchema {
  return {
    type: "object",
    properties: { ...required, ...optional },
    required: Object.keys(required),
    additionalProperties: false,
  };
}

export function returning(schema: JsonSchema): Api["replies"] {
  return { "application/json": schema };
}
