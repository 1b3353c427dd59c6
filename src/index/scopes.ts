import { CoppiceError } from "../model/errors.ts";
import type { Query } from "./query.ts";

export function inCollections(names: readonly string[]): Query {
  return { kind: "or", queries: names.map((name) => ({ kind: "collection", name })) };
}

/** `depth` is "1" or "infinity", as MarkLogic's functions take it. */
export function inDirectories(uris: readonly string[], depth: string = "1"): Query {
  if (depth !== "1" && depth !== "infinity") {
    throw new CoppiceError(
      "XDMP-ARG",
      `A directory's depth is "1" or "infinity", not ${JSON.stringify(depth)}`,
    );
  }
  const queries = uris.map((uri): Query => {
    if (uri.endsWith("/")) return { kind: "directory", uri, deep: depth === "infinity" };
    throw new CoppiceError(
      "XDMP-DIRURI",
      `A directory's URI ends in a slash, and ${JSON.stringify(uri)} does not`,
    );
  });
  return { kind: "or", queries };
}
