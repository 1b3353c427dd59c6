import type { SequenceType } from "../../model/sequence-type.ts";
import { isOne, mayBeMany } from "../inference/static-type.ts";
import type { Namespaces } from "../syntax/static-context.ts";
import type { Code } from "./code.ts";
import {
  asArray,
  asLoose,
  asSingle,
  declareSlot,
  forEachHeld,
  type Held,
  heldArray,
  heldOne,
  type HeldValue,
  typeOfHeld,
} from "./held.ts";
import { asItem, settled, type Value } from "./value.ts";

/** The content of the element or document being built. */
export interface Content {
  /** Names a `NodeWriter`. */
  readonly writer: string;
  /** Bindings that the container is known to have. */
  readonly namespaces: Namespaces;
}

/** Writes the code that runs for each item. That code lands inside the producer's loops, which fuses the two. */
export interface Sink {
  item(value: Value): void;
  /** Its code is short and evaluates nothing of the query, so it may be written more than once. */
  readonly simple?: boolean;
  /** Its code may jump out before the last item. */
  readonly exits?: boolean;
  /** It wants only the first items of a search, which may find millions. */
  readonly limited?: boolean;
  /** It adds the items to this content, so a constructor may write there instead of making an item. */
  readonly content?: Content;
}

/** A sequence whose code has not been written yet. Each call of a method writes one evaluation of it. */
export interface Stream {
  readonly type: SequenceType;
  /** `hold` costs no more than `each`. */
  readonly isComputed: boolean;
  each(sink: Sink): void;
  hold(): Held;
  /** An expression for the number of items, where that is quicker than going through them. */
  count?(): string;
  /** Likewise for whether there are any. */
  exists?(): string;
  /** The same nodes or copies of them, where those are quicker to read. */
  copies?(): Stream;
}

/** For a consumer that cannot tell a node from a copy with no parent. */
export function valuesOf(stream: Stream): Stream {
  return stream.copies?.() ?? stream;
}

/** A sequence that is found whole. */
export function computed(code: Code, type: SequenceType, compute: () => Held): Stream {
  const hold = (): Held => fitted(code, compute(), type);
  return { type, isComputed: true, hold, each: (sink) => forEachHeld(code, hold(), sink.item) };
}

/** A sequence that is found an item at a time. */
export function produced(code: Code, type: SequenceType, each: (sink: Sink) => void): Stream {
  const hold = (): Held => {
    if (!mayBeMany(type)) {
      const slot = declareSlot(code, type);
      each({ simple: true, item: (value) => slot.assign(heldOne(value)) });
      return slot.held;
    }
    const array = code.define("[]");
    // V8 stops inlining `push` once an empty array has had to change its kind of elements.
    each({ simple: true, item: (value) => code.line(`${array}[${array}.length] = ${asItem(code, value)};`) });
    return heldArray(array, type.item);
  };
  return { type, isComputed: false, each, hold };
}

export function streamOf(code: Code, held: Held): Stream {
  return computed(code, typeOfHeld(held), () => held);
}

/** A sink that passes items on to another, and so leaves early when that one does. */
export function feeding(next: Sink, item: (value: Value) => void): Sink {
  return { item, exits: next.exits, limited: next.limited };
}

/** For a producer that has several places where items come out. */
export function fromSeveralPlaces(code: Code, type: SequenceType, each: (sink: Sink) => void): Stream {
  const stream = produced(code, type, each);
  return {
    ...stream,
    each: (sink) => (sink.simple ? each(sink) : forEachHeld(code, stream.hold(), sink.item)),
  };
}

/** The stream's type must allow at most one item. */
export function holdSingle(code: Code, stream: Stream): HeldValue {
  const held = asSingle(code, stream.hold());
  return held.shape === "one" ? heldOne(settled(code, held.value)) : held;
}

export function holdArray(code: Code, stream: Stream): string {
  return code.reuse(asArray(code, stream.hold()));
}

export function holdLoose(code: Code, stream: Stream): string {
  return code.reuse(asLoose(code, stream.hold()));
}

/** Gives up the array, or the test for absence, where the type shows that there is no need for it. */
function fitted(code: Code, held: Held, type: SequenceType): Held {
  if (held.shape === "many" && mayBeMany(type))
    return type.item.kind === "item" ? held : { ...held, item: type.item };
  const single = asSingle(code, held);
  const { value } = single;
  const isVague =
    value.form === "item" &&
    value.type !== type.item &&
    type.item.kind !== "item" &&
    type.item.kind !== "none";
  if (!isVague && (single.shape === "one" || !isOne(type))) return single;
  return {
    shape: isOne(type) ? "one" : single.shape,
    value: isVague ? { ...value, type: type.item } : value,
  };
}
