import { Double } from "../../model/atomic/numbers.ts";
import { FunctionItem, onSequences } from "../../model/function-item.ts";
import type { Atomic, Item, Sequence } from "../../model/item.ts";
import { XMap } from "../../model/map.ts";
import { ANY_ITEM, ANY_SEQUENCE, type Signature } from "../../model/sequence-type.ts";
import { builtin } from "../../xquery/builtin.ts";
import { codePointsOf } from "../text.ts";

const NEXT: Signature = {
  parameters: [],
  result: {
    item: { kind: "map", entry: { key: "xs:string", value: { item: ANY_ITEM, occurrence: "" } } },
    occurrence: "",
  },
};
const PERMUTE: Signature = { parameters: [ANY_SEQUENCE], result: ANY_SEQUENCE };

// The generator is SplitMix64: a counter that moves by an odd step, and is scrambled on the way out.
function advance(state: bigint): bigint {
  return BigInt.asUintN(64, state + 0x9e3779b97f4a7c15n);
}

function scramble(state: bigint): bigint {
  const first = BigInt.asUintN(64, (state ^ (state >> 30n)) * 0xbf58476d1ce4e5b9n);
  const second = BigInt.asUintN(64, (first ^ (first >> 27n)) * 0x94d049bb133111ebn);
  return second ^ (second >> 31n);
}

/** At least 0 and below 1. */
function fraction(state: bigint): number {
  return Number(scramble(state) >> 11n) / 2 ** 53;
}

function permute(items: Sequence, state: bigint): Sequence {
  const shuffled: Item[] = [...items];
  for (let last = shuffled.length - 1; last > 0; last--) {
    state = advance(state);
    const other = Math.floor(fraction(state) * (last + 1));
    [shuffled[last], shuffled[other]] = [shuffled[other], shuffled[last]];
  }
  return shuffled;
}

function generator(state: bigint): XMap {
  return XMap.from([
    ["number", [new Double(fraction(state))]],
    ["next", [new FunctionItem(undefined, NEXT, () => [generator(advance(state))])]],
    [
      "permute",
      [
        new FunctionItem(
          undefined,
          PERMUTE,
          onSequences((items) => permute(items, scramble(state))),
        ),
      ],
    ],
  ]);
}

function initialState(seed: string): bigint {
  return codePointsOf(seed).reduce((state, code) => scramble(advance(state + BigInt(code))), 1n);
}

export const randomFunctions = [
  builtin({
    signature: "fn:random-number-generator($seed as xs:anyAtomicType?) as map(xs:string, item())",
    optional: 1,
    effects: ["reads-database"],
    doc: "Returns a map with a random `number`, the `next` generator, and a function to `permute` a sequence. The default seed is the statement's start time.",
    run: (context, seed?: Atomic) => generator(initialState(String(seed ?? context.now))),
  }),
];
