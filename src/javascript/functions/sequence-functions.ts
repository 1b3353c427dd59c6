import { type ScriptSequence, wrapSequence } from "../classes/sequence.ts";
import type { Realm } from "../realm.ts";
import type { Crossing } from "../../sandbox/sandbox.ts";

/** The result of a function that needs only a part of its Sequence. Undefined for any other call. */
export function withoutReadingAll(
  realm: Realm,
  name: string,
  sequence: ScriptSequence,
  args: readonly Crossing[],
): Crossing {
  if (name === "fn.subsequence") return subsequence(realm, sequence, args);
  if (args.length > 1) return undefined;
  switch (name) {
    case "fn.head":
      return sequence.steps(realm)() ?? null;
    case "fn.tail":
      return wrapSequence(realm, sequence.slice(1, Infinity));
    case "fn.count":
      return sequence.count();
    case "fn.exists":
      return sequence.slice(0, 1).count() > 0;
    case "fn.empty":
      return sequence.slice(0, 1).count() === 0;
    default:
      return undefined;
  }
}

function subsequence(realm: Realm, sequence: ScriptSequence, args: readonly Crossing[]): Crossing {
  const [, first, length = Infinity] = args;
  if (args.length > 3 || typeof first !== "number" || typeof length !== "number") return undefined;
  const start = Math.round(first) - 1;
  const end = start + Math.round(length);
  return wrapSequence(realm, end > 0 ? sequence.slice(Math.max(start, 0), end) : sequence.slice(0, 0));
}
