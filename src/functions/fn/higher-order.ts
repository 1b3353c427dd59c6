import type { XArray } from "../../model/array.ts";
import { CoppiceError } from "../../model/errors.ts";
import { type Callable, isCallable, type Sequence } from "../../model/item.ts";
import { itemAt, type Loose, toSequence } from "../../model/loose.ts";
import { ANY_SEQUENCE, atomicType, type SequenceType } from "../../model/sequence-type.ts";
import { convert } from "../../model/types/convert.ts";
import { builtin } from "../../xquery/builtin.ts";
import { collationOf } from "../collation.ts";
import { concatenate } from "../concatenate.ts";
import { sortByKey } from "../sorting.ts";

export const higherOrderFunctions = [
  builtin({
    signature: "fn:function-name($function as function(*)) as xs:QName?",
    effects: [],
    doc: "Returns the function's name, or nothing if it is anonymous.",
    run: (_, callable: Callable) => callable.name,
  }),
  builtin({
    signature: "fn:function-arity($function as function(*)) as xs:integer",
    effects: [],
    doc: "Returns the number of arguments that the function takes.",
    run: (_, callable: Callable) => callable.arity,
  }),
  builtin({
    signature: "fn:for-each($items as item()*, $action as function(item()) as item()*) as item()*",
    effects: [],
    doc: "Calls $action on each item, and concatenates the results.",
    run: (_, items: Sequence, action: Callable) => forEach(items, action),
  }),
  builtin({
    signature: "fn:filter($items as item()*, $test as function(item()) as xs:boolean) as item()*",
    effects: [],
    doc: "Keeps the items for which $test returns true.",
    run: (_, items: Sequence, test: Callable) => filter(items, test),
  }),
  builtin({
    signature:
      "fn:fold-left($items as item()*, $zero as item()*, $step as function(item()*, item()) as item()*) as item()*",
    loose: true,
    effects: [],
    doc: "Starts with $zero, and calls $step with the result so far and each item, first to last.",
    run: (_, items: Loose, zero: Loose, step: Callable) => foldLeft(toSequence(items), zero, step),
  }),
  builtin({
    signature:
      "fn:fold-right($items as item()*, $zero as item()*, $step as function(item(), item()*) as item()*) as item()*",
    loose: true,
    effects: [],
    doc: "Starts with $zero, and calls $step with each item and the result so far, last to first.",
    run: (_, items: Loose, zero: Loose, step: Callable) => foldRight(toSequence(items), zero, step),
  }),
  builtin({
    signature:
      "fn:for-each-pair($a as item()*, $b as item()*, $action as function(item(), item()) as item()*) as item()*",
    effects: [],
    doc: "Calls $action on the items at each position of $a and $b, until either ends.",
    run: (_, a: Sequence, b: Sequence, action: Callable) => forEachPair(a, b, action),
  }),
  builtin({
    signature:
      "fn:sort($items as item()*, $collation as xs:string?, $key as function(item()) as xs:anyAtomicType*) as item()*",
    optional: 2,
    effects: [],
    doc: "Sorts by each item's $key, or by its value. Items with equal keys keep their order.",
    run: (context, items: Sequence, uri?: string, key?: Callable) =>
      sortByKey(items, (item) => (key ? key.invoke(item) : item), collationOf(context, uri)),
  }),
  builtin({
    signature: "fn:apply($function as function(*), $arguments as array(*)) as item()*",
    effects: [],
    doc: "Calls the function with the array's members as its arguments.",
    run: (_, callable: Callable, args: XArray) => {
      if (callable.arity === args.size) return callable.call(...args.members());
      throw new CoppiceError("FOAP0001", `The function takes ${callable.arity} arguments, not ${args.size}`);
    },
  }),
];

/** MarkLogic follows a draft of XPath 3.0, in which the function came first. */
export const draftHigherOrderFunctions = [
  builtin({
    signature: "fn:map($action as function(item()) as item()*, $items as item()*) as item()*",
    dialect: "1.0-ml",
    effects: [],
    doc: "Calls $action on each item, like fn:for-each.",
    run: (_, action: Callable, items: Sequence) => forEach(items, action),
  }),
  builtin({
    signature:
      "fn:map-pairs($action as function(item(), item()) as item()*, $a as item()*, $b as item()*) as item()*",
    dialect: "1.0-ml",
    effects: [],
    doc: "Calls $action on the items at each position of $a and $b, like fn:for-each-pair.",
    run: (_, action: Callable, a: Sequence, b: Sequence) => forEachPair(a, b, action),
  }),
  builtin({
    signature: "fn:filter($test as item()*, $items as item()*) as item()*",
    dialect: "1.0-ml",
    effects: ["side-effect"],
    doc: "Keeps the items for which $test returns true. The standard order of arguments works too.",
    run: (_, first: Sequence, last: Sequence) =>
      filter(...itemsAndFunction("fn:filter", first, last, [ANY_SEQUENCE], atomicType("xs:boolean"))),
  }),
  ...Object.entries({ "fn:fold-left": foldLeft, "fn:fold-right": foldRight }).map(([name, fold]) =>
    builtin({
      signature: `${name}($step as item()*, $zero as item()*, $items as item()*) as item()*`,
      dialect: "1.0-ml",
      effects: ["side-effect"],
      doc: "Folds $items with the function $step. The standard order of arguments works too.",
      run: (_, first: Sequence, zero: Sequence, last: Sequence) => {
        const [items, step] = itemsAndFunction(name, first, last, [ANY_SEQUENCE, ANY_SEQUENCE], ANY_SEQUENCE);
        return toSequence(fold(items, zero, step));
      },
    }),
  ),
];

function itemsAndFunction(
  name: string,
  first: Sequence,
  last: Sequence,
  parameters: readonly SequenceType[],
  result: SequenceType,
): [Sequence, Callable] {
  const isDraftOrder = first.length === 1 && isCallable(first[0]);
  const type: SequenceType = {
    item: { kind: "function", signature: { parameters, result } },
    occurrence: "",
  };
  const [callable] = convert(isDraftOrder ? first : last, type, `the function given to ${name}`);
  return [isDraftOrder ? last : first, callable as Callable];
}

function forEach(items: Sequence, action: Callable): Sequence {
  return concatenate(items, (item) => action.invoke(item));
}

function forEachPair(a: Sequence, b: Sequence, action: Callable): Sequence {
  return concatenate(a.slice(0, b.length), (item, index) => action.invoke(item, b[index]));
}

function filter(items: Sequence, test: Callable): Sequence {
  return items.filter((item) => itemAt(test.invoke(item), 0));
}

function foldLeft(items: Sequence, zero: Loose, step: Callable): Loose {
  return items.reduce((result: Loose, item) => step.invoke(result, item), zero);
}

function foldRight(items: Sequence, zero: Loose, step: Callable): Loose {
  return items.reduceRight((result: Loose, item) => step.invoke(item, result), zero);
}
