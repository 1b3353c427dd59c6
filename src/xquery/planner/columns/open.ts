// Starts the search of a plan that uses columns.
import type { Documents } from "../../../database/documents.ts";
import { distinctValues } from "../../../database/lexicon.ts";
import type { NodeCursor } from "../../../database/node-cursor.ts";
import type { NodeSearch, NodeTest } from "../../../database/node-search.ts";
import type { Transaction } from "../../../database/transaction.ts";
import { countBits } from "../../../index/bitmap.ts";
import { rootedPath } from "../../../index/node-pattern.ts";
import type { Query } from "../../../index/query.ts";
import { Double, numericOf, toNumber } from "../../../model/atomic/numbers.ts";
import type { Atomic, Sequence } from "../../../model/item.ts";
import { bindQuery, type QueryTemplate } from "../query-template.ts";
import { anyEntry, bindComparison, bindTests, hasJson, withTest } from "./bind.ts";
import type { Ranking, Selection } from "./tests.ts";

/** If this many more entries than the limit hold too few matches, the other tests are the narrow ones. */
const MAX_SPARE_ENTRIES = 100_000;

export function openSelection(
  documents: Documents,
  query: QueryTemplate,
  { pattern, tests, ranking }: Selection,
  values: readonly Sequence[],
): NodeCursor {
  // A plan has indexes only where there is a database.
  const transaction = documents.transaction as Transaction;
  const search = {
    query: bindQuery(query, values),
    pattern,
    tests: bindTests(tests, values, transaction.snapshot),
  };
  const cutOff = ranking && cutOffOf(transaction, search, ranking, values[ranking.limit]);
  return transaction.searchNodes(cutOff ? { ...search, tests: withTest(search.tests, cutOff) } : search);
}

/** A test of the key that enough nodes surely pass, so that those that fail it are past the limit. */
function cutOffOf(
  transaction: Transaction,
  search: NodeSearch,
  ranking: Ranking,
  [given]: Sequence,
): NodeTest | undefined {
  const { field, descending } = ranking;
  const [index] = field.indexes;
  const limit = Number(given);
  if (!(limit >= 0) || !search.tests.every(({ isExact }) => isExact) || hasJson(field, transaction.snapshot))
    return undefined;
  if (ranking.needsEveryKey && !hasEveryKey(transaction, search, ranking)) return undefined;

  const valid = search.tests.map((test) => ({ ...test, query: { ...test.query, orLeftOut: false } }));
  let [passed, wanted] = [0, limit];
  for (const { value, entries } of distinctValues(transaction.snapshot, index, { descending })) {
    if ((passed += entries) < wanted) continue;
    const intervals = [descending ? { low: value } : { high: value }];
    const tests = withTest(valid, {
      query: { kind: "range", index, intervals },
      steps: field.steps,
      isExact: true,
    });
    if (countNodes(transaction, { ...search, tests }, limit) >= limit)
      return boundOf(ranking, value as Atomic);
    if (passed > limit + MAX_SPARE_ENTRIES) break;
    wanted = 4 * passed;
  }
  return undefined;
}

/** It stands for no condition, so it may let too many nodes through and still be exact. */
function boundOf(ranking: Ranking, value: Atomic): NodeTest {
  const number = numericOf(value);
  const bound = number === undefined ? value : new Double(toNumber(number));
  const operator = ranking.descending ? "ge" : "le";
  return {
    ...bindComparison({ ...ranking, kind: "comparison", operator, isGeneral: true }, [bound], false),
    isExact: true,
  };
}

/** The indexes can tell only where each document has one node. */
function hasEveryKey(transaction: Transaction, search: NodeSearch, { field }: Ranking): boolean {
  const steps = rootedPath(search.pattern);
  const { snapshot } = transaction;
  const countDocuments = (query: Query): number =>
    snapshot.states.reduce(
      (sum, _, stand) => sum + countBits(snapshot.matching(query, stand, "possible") ?? new Int32Array(0)),
      0,
    );
  if (!steps || countDocuments({ kind: "repeated-path", steps }) > 0) return false;
  return countNodes(transaction, { ...search, tests: [anyEntry(field)] }) === countDocuments(search.query);
}

function countNodes(transaction: Transaction, search: NodeSearch, enough = Infinity): number {
  let count = 0;
  for (const cursor = transaction.searchNodes(search); count < enough && cursor.next();)
    count += cursor.count();
  return count;
}
