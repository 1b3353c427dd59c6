import type { Integer } from "../../model/atomic/numbers.ts";
import { CoppiceError } from "../../model/errors.ts";
import { EMPTY, type Item, type Sequence } from "../../model/item.ts";
import { readMarkup } from "../../model/marklogic-markup.ts";
import { JsonArray, JsonObject } from "../../model/marklogic-values.ts";
import type { XNode } from "../../model/nodes/node.ts";
import { builtin } from "../../xquery/builtin.ts";
import { concatenate } from "../concatenate.ts";
import { sliceBounds } from "../positions.ts";

const MAX_PADDED_SIZE = 100_000_000;

export const jsonContainerFunctions = [
  builtin({
    signature: "json:object($markup as element(json:object)) as json:object",
    optional: 1,
    effects: ["non-deterministic"],
    doc: "Creates a map that can hold null: an empty one, or the one that an element describes.",
    run: (_, markup?: XNode) => (markup === undefined ? new JsonObject() : readMarkup(markup)),
  }),
  builtin({
    signature: "json:object-define($keys as xs:string*) as json:object",
    optional: 1,
    effects: ["non-deterministic"],
    doc: "Creates an object in which each of $keys is null, which fixes their order.",
    run: (_, keys: readonly string[] = EMPTY) => {
      const object = new JsonObject();
      for (const key of keys) object.put(key, EMPTY);
      return object;
    },
  }),
  builtin({
    signature: "json:null() as empty-sequence()",
    effects: [],
    doc: "Returns the empty sequence, which stands for null in objects and arrays.",
    run: () => undefined,
  }),
  builtin({
    signature: "json:array($markup as element(json:array)) as json:array",
    optional: 1,
    effects: ["non-deterministic"],
    doc: "Creates a mutable array: an empty one, or the one that an element describes.",
    run: (_, markup?: XNode) => (markup === undefined ? new JsonArray() : readMarkup(markup)),
  }),
  builtin({
    signature: "json:to-array($items as item()*, $size as xs:double?, $padding as item()?) as json:array",
    optional: 3,
    effects: ["non-deterministic"],
    doc: "Creates an array with a member for each item, cut or padded to $size.",
    run: (_, items: Sequence = EMPTY, size?: number, padding?: Item) => {
      const array = JsonArray.of(items);
      if (size !== undefined) resize(array, Math.round(size), padding);
      return array;
    },
  }),
  builtin({
    signature: "json:array-values($array as json:array, $flatten as xs:boolean?) as item()*",
    optional: 1,
    effects: ["reads-mutable"],
    doc: "Returns the members as one sequence, without nulls. $flatten opens nested arrays too.",
    run: (_, array: JsonArray, flatten: boolean = false) => valuesOf(array, flatten),
  }),
  builtin({
    signature: "json:array-size($array as json:array?) as xs:unsignedLong?",
    effects: ["reads-mutable"],
    doc: "Returns the number of members, nulls included.",
    run: (_, array?: JsonArray) => array?.members.length,
  }),
  builtin({
    signature:
      "json:set-item-at($array as json:array, $position as xs:double, $value as item()*) as empty-sequence()",
    effects: ["side-effect"],
    doc: "Replaces the member at $position, counting from 1. It must exist.",
    run: (_, { members }: JsonArray, position: number, value: Sequence) => {
      if (!(position - 1 in members))
        throw outOfBounds(`An array of ${members.length} has no position ${position}`);
      members[position - 1] = value;
    },
  }),
  builtin({
    signature:
      "json:array-resize($array as json:array, $size as xs:unsignedLong, $padding as item()?) as empty-sequence()",
    optional: 1,
    effects: ["side-effect"],
    doc: "Cuts the array to $size, or extends it with $padding, by default null.",
    run: (_, array: JsonArray, size: Integer, padding?: Item) => resize(array, Number(size), padding),
  }),
  builtin({
    signature: "json:array-push($array as json:array, $value as item()*) as empty-sequence()",
    effects: ["side-effect"],
    doc: "Adds $value as one more member.",
    run: (_, array: JsonArray, value: Sequence) => array.members.push(value),
  }),
  builtin({
    signature: "json:array-with($array as json:array, $value as item()*) as json:array",
    effects: ["side-effect"],
    doc: "Does what json:array-push does, and returns the same array, so that calls can be chained.",
    run: (_, array: JsonArray, value: Sequence) => {
      array.members.push(value);
      return array;
    },
  }),
  builtin({
    signature: "json:array-pop($array as json:array) as item()*",
    effects: ["side-effect"],
    doc: "Removes the last member, if there is one, and returns it.",
    run: (_, array: JsonArray) => array.members.pop() ?? EMPTY,
  }),
  builtin({
    signature: "json:subarray($array as json:array, $start as xs:double, $length as xs:double) as json:array",
    optional: 1,
    effects: ["non-deterministic", "reads-mutable"],
    doc: "Creates an array of $length members from position $start, or of all the rest.",
    run: (_, { members }: JsonArray, start: number, length?: number) =>
      new JsonArray(members.slice(...sliceBounds(members.length, start, length))),
  }),
];

function valuesOf(array: JsonArray, flatten: boolean): Sequence {
  const values = concatenate(array.members, (member) => member);
  return flatten
    ? concatenate(values, (item) => (item instanceof JsonArray ? valuesOf(item, true) : [item]))
    : values;
}

function resize({ members }: JsonArray, size: number, padding: Item | undefined): void {
  if (!(size >= 0 && size <= MAX_PADDED_SIZE)) {
    throw outOfBounds(`An array can be resized to between 0 and ${MAX_PADDED_SIZE} members, not ${size}`);
  }
  const filler = padding === undefined ? EMPTY : [padding];
  while (members.length < size) members.push(filler);
  members.length = size;
}

function outOfBounds(message: string): CoppiceError {
  return new CoppiceError("XDMP-ARRAYINDEXOUTOFBOUNDS", message);
}
