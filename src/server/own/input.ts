import { oneOf, whole } from "../../database/config/property.ts";
import type { Call } from "../call.ts";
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

export function chosen<const Value extends string>(
  call: Call,
  name: string,
  values: readonly Value[],
): Value | undefined {
  const given = call.parameter(name);
  return given === undefined ? undefined : oneOf(values).read(given, name);
}
