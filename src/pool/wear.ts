// The pool of names never shrinks, so an evaluator that keeps meeting new ones is replaced. One whose
// documents merely have many is not: its pool stops growing, and its caches are worth keeping.
import { pooledNames } from "../model/nodes/names.ts";

const MANY_NAMES = 50_000;
const MAX_GROWING_REQUESTS = 25;

let mostNames = MANY_NAMES;
let growingRequests = 0;

/** Call it once for each request. */
export function isWorn(): boolean {
  if (pooledNames() > mostNames) {
    mostNames = pooledNames();
    growingRequests++;
  }
  return growingRequests >= MAX_GROWING_REQUESTS;
}
