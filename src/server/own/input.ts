import { whole } from "../../database/config/property.ts";
import { described, type JsonSchema } from "./schema.ts";

export const MAX_LIMIT = 1000;

export function limitSchema(fallback: number): JsonSchema {
  return described(
    { type: "integer", minimum: 1, maximum: MAX_LIMIT, default: fallback },
    "The most to return",
  );
}

export function limitOf(given: unknown, fallback: number): number {
  return whole(undefined, 1, MAX_LIMIT).read(given ?? fallback, "limit");
}
