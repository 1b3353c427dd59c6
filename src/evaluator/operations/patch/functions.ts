// The functions that a patch can apply without a library.
import { compileRegex } from "../../../functions/regex/compile.ts";
import { translateReplacement } from "../../../functions/regex/replacement.ts";
import { add, divide, multiply, subtract } from "../../../model/arithmetic.ts";
import { isAtomicType } from "../../../model/atomic/types.ts";
import { stringOf } from "../../../model/atomize.ts";
import { castText, tryCast } from "../../../model/cast.ts";
import type { Atomic, Sequence } from "../../../model/item.ts";
import type { XNode } from "../../../model/nodes/node.ts";
import { fail } from "./instruction.ts";

type Replacer = (old: string, ...args: string[]) => Atomic;

const numberOf = (text: string): Atomic => tryCast(text, "xs:decimal") ?? castText(text, "xs:double");

const arithmetic =
  (operation: (a: Atomic, b: Atomic) => Atomic): Replacer =>
  (old, operand) =>
    operation(numberOf(old), numberOf(operand));

const FUNCTIONS = new Map<string, Replacer>([
  ["ml.add", arithmetic(add)],
  ["ml.subtract", arithmetic(subtract)],
  ["ml.multiply", arithmetic(multiply)],
  ["ml.divide", arithmetic(divide)],
  ["ml.concat-before", (old, before) => before + old],
  ["ml.concat-after", (old, after) => old + after],
  ["ml.concat-between", (old, before, after) => before + old + after],
  ["ml.substring-before", (old, mark) => old.slice(0, Math.max(0, old.indexOf(mark)))],
  [
    "ml.substring-after",
    (old, mark) => (old.includes(mark) ? old.slice(old.indexOf(mark) + mark.length) : ""),
  ],
  ["ml.replace-regex", replaceRegex],
]);

export function applyBuiltIn(name: string, old: XNode | undefined, args: Sequence): Sequence {
  const replacer =
    FUNCTIONS.get(name) ??
    fail(
      `There is no function ${name}, and no replace-library. There are: ${[...FUNCTIONS.keys()].join(", ")}`,
    );
  if (args.length < replacer.length - 1)
    fail(`${name} takes ${replacer.length - 1} values, not ${args.length}`);
  return old ? [replacer(old.stringValue(), ...args.map(stringOf))] : [];
}

export function typedArgument(text: string, type: string): Atomic {
  const name = type.replace(/^(\w+:)?/, "xs:");
  return isAtomicType(name) ? castText(text, name) : fail(`There is no type ${type}`);
}

function replaceRegex(old: string, pattern: string, replacement: string, flags: string = ""): string {
  const { native, groupParents } = compileRegex(pattern, flags);
  return old.replace(native, translateReplacement(replacement, groupParents.length - 1));
}
