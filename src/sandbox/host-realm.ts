import { types } from "node:util";
import { isReportingRejections, listenForRejections } from "./rejections.ts";

let isHardened = false;
let isInside = false;

/** Done when the first sandbox is made, so that a process that runs no JavaScript pays nothing. */
export function hardenHost(): void {
  if (isHardened) return;
  isHardened = true;
  // Should an object of ours ever reach a script, it must not lead to a compiler.
  for (const sample of [function () {}, function* () {}, async function () {}, async function* () {}]) {
    const prototype = Object.getPrototypeOf(sample) as object;
    const refuse = (): never => {
      throw new TypeError("Function constructors are disabled");
    };
    Object.defineProperties(refuse, {
      name: { value: sample.constructor.name },
      prototype: { value: prototype },
    });
    Object.defineProperty(prototype, "constructor", { value: refuse });
  }
  listenForRejections();
}

/**
 * When a script reads an error's `stack`, V8 calls a function of Node's to format it, and whatever that
 * throws, such as a stack overflow, is ours but lands in the script. V8 makes no such call while another
 * stack is being formatted. So scripts run as part of formatting one.
 */
export function withoutStackHook<Result>(action: () => Result): Result {
  if (isInside) return action();
  const usual = Object.getOwnPropertyDescriptor(Error, "prepareStackTrace");
  const { stackTraceLimit } = Error;
  let outcome: { result: Result } | undefined;
  Error.prepareStackTrace = () => {
    Object.defineProperty(Error, "prepareStackTrace", usual ?? { value: undefined });
    Error.stackTraceLimit = stackTraceLimit;
    isInside = true;
    try {
      outcome = { result: action() };
    } finally {
      isInside = false;
    }
  };
  // Collecting frames would take ten times as long as the rest.
  Error.stackTraceLimit = 0;
  try {
    void new Error().stack;
  } finally {
    Error.stackTraceLimit = stackTraceLimit;
  }
  if (!outcome) throw new Error("This version of Node cannot confine a script");
  return outcome.result;
}

export function mayScriptsRun(): boolean {
  return isInside && !isReportingRejections();
}

/** Tells our own stack overflow from what a script threw, without running any of the script's code. */
export function isHostOverflow(thrown: unknown): boolean {
  if (!types.isNativeError(thrown)) return false;
  const prototype: unknown = Object.getPrototypeOf(thrown);
  // It is a SyntaxError if the stack runs out while a regular expression is first compiled.
  if (prototype === SyntaxError.prototype) return thrown.message.endsWith("Stack overflow");
  return prototype === RangeError.prototype && thrown.message.includes("call stack");
}
