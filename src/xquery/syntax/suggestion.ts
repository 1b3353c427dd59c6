import { closest, distance } from "fastest-levenshtein";
import { remarkOnInvisible } from "./characters.ts";

const MAX_COMPARED_LENGTH = 200;

/** A sentence to append to a message about an unknown name, or "" if no known name is near it. */
export function suggestion(name: string, known: Iterable<string>): string {
  const candidates = [...known].filter((candidate) => candidate !== name);
  const remark = remarkOnInvisible(name);
  if (candidates.length === 0 || name.length > MAX_COMPARED_LENGTH) return remark;
  const nearest = closest(name, candidates);
  const localLength = name.length - name.indexOf(":") - 1;
  const tolerance = Math.min(3, Math.ceil(localLength / 3));
  return distance(name, nearest) <= tolerance
    ? `${remark} Did you mean ${nearest}?${remarkOnInvisible(nearest)}`
    : remark;
}
