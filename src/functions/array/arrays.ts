import { flatten, XArray } from "../../model/array.ts";
import type { Integer } from "../../model/atomic/numbers.ts";
import { CoppiceError } from "../../model/errors.ts";
import type { Callable, Sequence } from "../../model/item.ts";
import { itemAt, type Loose } from "../../model/loose.ts";
import { builtin } from "../../xquery/builtin.ts";
import { collationOf } from "../collation.ts";
import { sortByKey } from "../sorting.ts";

export const arrayFunctions = [
  builtin({
    signature: "array:size($array as array(*)) as xs:integer",
    effects: [],
    doc: "Returns the number of members.",
    run: (_, array: XArray) => array.size,
  }),
  builtin({
    signature: "array:get($array as array(*), $position as xs:integer) as item()*",
    loose: true,
    effects: [],
    doc: "Returns the member at $position, counting from 1, or raises FOAY0001.",
    run: (_, array: XArray, position: Integer) => array.find(position),
  }),
  builtin({
    signature: "array:put($array as array(*), $position as xs:integer, $member as item()*) as array(*)",
    loose: true,
    effects: [],
    doc: "Returns an array like $array with $member at $position. The original does not change.",
    run: (_, array: XArray, position: Integer, member: Loose) => array.put(position, member),
  }),
  builtin({
    signature: "array:append($array as array(*), $member as item()*) as array(*)",
    loose: true,
    effects: [],
    doc: "Returns an array like $array with one more member at its end.",
    run: (_, array: XArray, member: Loose) => array.append(member),
  }),
  builtin({
    signature: "array:subarray($array as array(*), $start as xs:integer, $length as xs:integer) as array(*)",
    optional: 1,
    effects: [],
    doc: "Returns $length members from position $start, or all the rest. They must exist.",
    run: (_, array: XArray, start: Integer, length?: Integer) => {
      const from = indexOf(start, array.size + 1);
      if (length === undefined) return array.slice(from, array.size);
      if (length < 0) throw new CoppiceError("FOAY0002", `A subarray cannot have the length ${length}`);
      return array.slice(from, indexOf(from + Number(length) + 1, array.size + 1));
    },
  }),
  builtin({
    signature: "array:remove($array as array(*), $positions as xs:integer*) as array(*)",
    effects: [],
    doc: "Leaves out the members at $positions, which must exist.",
    run: (_, array: XArray, positions: readonly Integer[]) => {
      const removed = new Set(positions.map((position) => indexOf(position, array.size)));
      if (removed.size === 1 && removed.has(0)) return array.slice(1, array.size);
      if (removed.size === 1 && removed.has(array.size - 1)) return array.slice(0, array.size - 1);
      return new XArray(array.looseMembers().filter((_member, index) => !removed.has(index)));
    },
  }),
  builtin({
    signature:
      "array:insert-before($array as array(*), $position as xs:integer, $member as item()*) as array(*)",
    effects: [],
    doc: "Adds $member so that it is at $position, which may be just past the end.",
    run: (_, array: XArray, position: Integer, member: Sequence) =>
      new XArray(array.looseMembers().toSpliced(indexOf(position, array.size + 1), 0, member)),
  }),
  builtin({
    signature: "array:head($array as array(*)) as item()*",
    loose: true,
    effects: [],
    doc: "Returns the first member, or raises FOAY0001.",
    run: (_, array: XArray) => array.find(1),
  }),
  builtin({
    signature: "array:tail($array as array(*)) as array(*)",
    effects: [],
    doc: "Leaves out the first member, which must exist.",
    run: (_, array: XArray) => array.slice(indexOf(1, array.size) + 1, array.size),
  }),
  builtin({
    signature: "array:reverse($array as array(*)) as array(*)",
    effects: [],
    doc: "Returns an array of the members from last to first.",
    run: (_, array: XArray) => new XArray(array.looseMembers().toReversed()),
  }),
  builtin({
    signature: "array:join($arrays as array(*)*) as array(*)",
    effects: [],
    doc: "Returns one array with the members of all $arrays.",
    run: (_, arrays: readonly XArray[]) => arrays.reduce(join, new XArray([])),
  }),
  builtin({
    signature: "array:flatten($items as item()*) as item()*",
    effects: [],
    doc: "Replaces each array by its members, at any depth.",
    run: (_, items: Sequence) => flatten(items),
  }),
  builtin({
    signature: "array:for-each($array as array(*), $action as function(item()*) as item()*) as array(*)",
    effects: [],
    doc: "Returns an array of what $action returns for each member.",
    run: (_, array: XArray, action: Callable) =>
      new XArray(array.looseMembers().map((member) => action.invoke(member))),
  }),
  builtin({
    signature: "array:filter($array as array(*), $test as function(item()*) as xs:boolean) as array(*)",
    effects: [],
    doc: "Keeps the members for which $test returns true.",
    run: (_, array: XArray, test: Callable) =>
      new XArray(array.looseMembers().filter((member) => itemAt(test.invoke(member), 0))),
  }),
  builtin({
    signature:
      "array:fold-left($array as array(*), $zero as item()*, $step as function(item()*, item()*) as item()*) as item()*",
    loose: true,
    effects: [],
    doc: "Starts with $zero, and calls $step with the result so far and each member, first to last.",
    run: (_, array: XArray, zero: Loose, step: Callable) =>
      array.looseMembers().reduce((result, member) => step.invoke(result, member), zero),
  }),
  builtin({
    signature:
      "array:fold-right($array as array(*), $zero as item()*, $step as function(item()*, item()*) as item()*) as item()*",
    loose: true,
    effects: [],
    doc: "Starts with $zero, and calls $step with each member and the result so far, last to first.",
    run: (_, array: XArray, zero: Loose, step: Callable) =>
      array.looseMembers().reduceRight((result, member) => step.invoke(member, result), zero),
  }),
  builtin({
    signature:
      "array:for-each-pair($a as array(*), $b as array(*), $action as function(item()*, item()*) as item()*) as array(*)",
    effects: [],
    doc: "Calls $action on the members at each position of $a and $b, until either ends.",
    run: (_, a: XArray, b: XArray, action: Callable) => {
      const paired = a.looseMembers().slice(0, b.size);
      return new XArray(paired.map((member, index) => action.invoke(member, b.find(index + 1))));
    },
  }),
  builtin({
    signature:
      "array:sort($array as array(*), $collation as xs:string?, $key as function(item()*) as xs:anyAtomicType*) as array(*)",
    optional: 2,
    effects: [],
    doc: "Sorts by each member's $key, or by its value. Members with equal keys keep their order.",
    run: (context, array: XArray, uri?: string, key?: Callable) =>
      new XArray(
        sortByKey(
          array.looseMembers(),
          (member) => (key ? key.invoke(member) : member),
          collationOf(context, uri),
        ),
      ),
  }),
];

/** The index, from 0, of a position from 1 to `last`. */
function indexOf(position: Integer, last: number): number {
  if (position >= 1 && position <= last) return Number(position) - 1;
  throw new CoppiceError("FOAY0001", `Position ${position} is outside the array`);
}

function join(left: XArray, right: XArray): XArray {
  return left.size === 0
    ? right
    : right.looseMembers().reduce((all: XArray, member) => all.append(member), left);
}
