import { type Integer, numericOf } from "../../model/atomic/numbers.ts";
import { UntypedAtomic } from "../../model/atomic/strings.ts";
import { tryCast } from "../../model/cast.ts";
import { atomicsEqual } from "../../model/compare.ts";
import { deepEqual } from "../../model/deep-equal.ts";
import { CoppiceError } from "../../model/errors.ts";
import type { Atomic, Sequence } from "../../model/item.ts";
import { DistinctValues } from "../../model/keys.ts";
import { joined, lengthOf, type Loose, sliceOf } from "../../model/loose.ts";
import { builtin } from "../../xquery/builtin.ts";
import { collationOf } from "../collation.ts";
import { sliceBounds } from "../positions.ts";

export const sequenceFunctions = [
  builtin({
    signature: "fn:count($items as item()*) as xs:integer",
    effects: [],
    doc: "Returns the number of items.",
    run: (_, items: Sequence) => items.length,
  }),
  builtin({
    signature: "fn:empty($items as item()*) as xs:boolean",
    effects: [],
    doc: "Tells whether there are no items.",
    run: (_, items: Sequence) => items.length === 0,
  }),
  builtin({
    signature: "fn:exists($items as item()*) as xs:boolean",
    effects: [],
    doc: "Tells whether there is at least one item.",
    run: (_, items: Sequence) => items.length > 0,
  }),
  builtin({
    signature: "fn:head($items as item()*) as item()?",
    effects: [],
    doc: "Returns the first item, if there is one.",
    run: (_, items: Sequence) => items.at(0),
  }),
  builtin({
    signature: "fn:tail($items as item()*) as item()*",
    loose: true,
    effects: [],
    doc: "Returns all the items but the first.",
    run: (_, items: Loose) => sliceOf(items, 1, Infinity),
  }),
  builtin({
    signature: "fn:insert-before($items as item()*, $position as xs:integer, $inserts as item()*) as item()*",
    loose: true,
    effects: [],
    doc: "Puts $inserts before the item at $position, or at the nearer end if there is no such item.",
    run: (_, items: Loose, position: Integer, inserts: Loose) => {
      const index = Number(position) - 1;
      return joined(joined(sliceOf(items, 0, index), inserts), sliceOf(items, index, Infinity));
    },
  }),
  builtin({
    signature: "fn:remove($items as item()*, $position as xs:integer) as item()*",
    loose: true,
    effects: [],
    doc: "Leaves out the item at $position, if there is one.",
    run: (_, items: Loose, position: Integer) =>
      joined(sliceOf(items, 0, Number(position) - 1), sliceOf(items, Number(position), Infinity)),
  }),
  builtin({
    signature: "fn:reverse($items as item()*) as item()*",
    effects: [],
    doc: "Returns the items from last to first.",
    run: (_, items: Sequence) => items.toReversed(),
  }),
  builtin({
    signature: "fn:subsequence($items as item()*, $start as xs:double, $length as xs:double) as item()*",
    optional: 1,
    loose: true,
    effects: [],
    doc: "Returns $length items from position $start, or all the rest. The first position is 1.",
    run: (_, items: Loose, start: number, length?: number) =>
      sliceOf(items, ...sliceBounds(lengthOf(items), start, length)),
  }),
  builtin({
    signature: "fn:unordered($items as item()*) as item()*",
    effects: [],
    doc: "Returns the items, and states that their order does not matter.",
    run: (_, items: Sequence) => items,
  }),
  builtin({
    signature:
      "fn:distinct-values($values as xs:anyAtomicType*, $collation as xs:string) as xs:anyAtomicType*",
    optional: 1,
    effects: [],
    doc: "Keeps the first of each set of equal values, in order.",
    run: (context, values: readonly Atomic[], uri?: string) => {
      const seen = new DistinctValues(collationOf(context, uri));
      return values.filter((value) => seen.size === seen.numberOf(value));
    },
  }),
  builtin({
    signature:
      "fn:index-of($values as xs:anyAtomicType*, $wanted as xs:anyAtomicType, $collation as xs:string) as xs:integer*",
    optional: 1,
    effects: [],
    doc: "Returns the position of each value that equals $wanted.",
    run: (context, values: readonly Atomic[], wanted: Atomic, uri?: string) => {
      const collation = collationOf(context, uri);
      const positions: number[] = [];
      for (let index = 0; index < values.length; index++) {
        const value = values[index];
        const isPlain = typeof value === "string" && typeof wanted === "string" && collation.equalsIsIdentity;
        if (isPlain ? value === wanted : atomicsEqual(value, wanted, collation)) positions.push(index + 1);
      }
      return positions;
    },
  }),
  builtin({
    signature: "fn:deep-equal($a as item()*, $b as item()*, $collation as xs:string) as xs:boolean",
    optional: 1,
    effects: ["reads-mutable"],
    doc: "Compares two sequences item by item, and nodes, maps and arrays by their content.",
    run: (context, a: Sequence, b: Sequence, uri?: string) => {
      const [first, second] = context.dialect === "1.0-ml" ? [castLike(a, b), castLike(b, a)] : [a, b];
      return deepEqual(first, second, collationOf(context, uri));
    },
  }),
  builtin({
    signature: "fn:zero-or-one($items as item()*) as item()?",
    effects: [],
    doc: "Returns its argument, or raises FORG0003 if it has several items.",
    run: (_, items: Sequence) =>
      items.length <= 1 ? items.at(0) : wrongCount("FORG0003", "at most one", items),
  }),
  builtin({
    signature: "fn:one-or-more($items as item()*) as item()+",
    effects: [],
    doc: "Returns its argument, or raises FORG0004 if it is empty.",
    run: (_, items: Sequence) => (items.length >= 1 ? items : wrongCount("FORG0004", "at least one", items)),
  }),
  builtin({
    signature: "fn:exactly-one($items as item()*) as item()",
    effects: [],
    doc: "Returns its argument, or raises FORG0005 unless it is a single item.",
    run: (_, items: Sequence) =>
      items.length === 1 ? items[0] : wrongCount("FORG0005", "exactly one", items),
  }),
];

function wrongCount(code: string, expected: string, items: Sequence): never {
  throw new CoppiceError(code, `Expected ${expected} item, but found ${items.length}`);
}

/** In 1.0-ml an untyped value is compared with a number as a number, here as by `eq`. */
function castLike(items: Sequence, others: Sequence): Sequence {
  if (items.length !== others.length || !items.some((item) => item instanceof UntypedAtomic)) return items;
  return items.map((item, index) => {
    const isNumber = item instanceof UntypedAtomic && numericOf(others[index]) !== undefined;
    return isNumber ? (tryCast(item, "xs:double") ?? item) : item;
  });
}
