import { serialize } from "../../../src/formats/serialize/serialize.ts";
import { collapseWhitespace } from "../../../src/model/atomic/lexical.ts";
import { atomize, stringOf } from "../../../src/model/atomize.ts";
import { effectiveBooleanValue } from "../../../src/model/boolean-value.ts";
import { CODEPOINT_COLLATION } from "../../../src/model/collation.ts";
import { deepEqual } from "../../../src/model/deep-equal.ts";
import { CoppiceError } from "../../../src/model/errors.ts";
import type { Sequence } from "../../../src/model/item.ts";
import { canonicalKey } from "./canonical-xml.ts";
import { contentOf, type Entry } from "./catalog.ts";
import type { Environment, Evaluation } from "./evaluate.ts";
import { serializeAsDeclared } from "./output.ts";

export type Outcome = Evaluation | CoppiceError;

type Check = (result: Evaluation, assertion: Entry, environment: Environment) => boolean;

const ERROR_NAMESPACE = "http://www.w3.org/2005/xqt-errors";

const same = (a: Sequence, b: Sequence) => deepEqual(a, b, CODEPOINT_COLLATION);
const isTrue = (items: Sequence) => effectiveBooleanValue(items, false);

const CHECKS: Record<string, Check> = {
  "assert-true": ({ items }) => items.length === 1 && items[0] === true,
  "assert-false": ({ items }) => items.length === 1 && items[0] === false,
  "assert-empty": ({ items }) => items.length === 0,
  "assert-count": ({ items }, { text }) => items.length === Number(text),
  assert: ({ items }, { text }, environment) =>
    isTrue(environment.evaluate(text, { result: items }, items.length === 1 ? items[0] : undefined)),
  "assert-type": ({ items }, { text }, environment) =>
    isTrue(environment.evaluate(`$result instance of ${text}`, { result: items })),
  "assert-deep-eq": ({ items }, { text }, environment) => same(items, environment.evaluate(text)),
  "assert-eq"({ items }, { text }, environment) {
    const [actual, expected] = [atomize(items), environment.evaluate(text)];
    if (actual.length !== 1) return false;
    // An untyped result is compared as the expected value's type.
    return (
      same(actual, expected) || isTrue(environment.evaluate("$actual = $expected", { actual, expected }))
    );
  },
  "assert-permutation"({ items }, { text }, environment) {
    const unmatched = [...environment.evaluate(text)];
    for (const item of items) {
      const index = unmatched.findIndex((expected) => same([item], [expected]));
      if (index < 0) return false;
      unmatched.splice(index, 1);
    }
    return unmatched.length === 0;
  },
  "assert-string-value"({ items }, { text, attributes }) {
    const normalize = attributes["normalize-space"] === "true" ? collapseWhitespace : String;
    return normalize(items.map(stringOf).join(" ")) === normalize(text);
  },
  "assert-xml"({ items }, assertion) {
    const key = (xml: string) => canonicalKey(xml, assertion.attributes["ignore-prefixes"] === "true");
    const actual = key(serialize(items, { method: "xml" }));
    const expected = contentOf(assertion).replace(/^<\?xml\s.*?\?>/, "");
    // Canonical XML has no white space around the outermost markup.
    return actual === key(expected) || actual === key(expected.replace(/^\s+(?=<)|(?<=>)\s+$/g, ""));
  },
  "serialization-matches"(result, assertion, environment) {
    const text = [serializeAsDeclared(result, environment)];
    const values = { text, pattern: [contentOf(assertion)], flags: [assertion.attributes.flags ?? ""] };
    return isTrue(environment.evaluate("matches($text, $pattern, $flags)", values));
  },
};

/** Gives the error that a user would see. Anything else that is thrown is a fault, and goes on. */
export function attempt<T>(action: () => T): T | CoppiceError {
  try {
    return action();
  } catch (error) {
    if (error instanceof CoppiceError) return error;
    throw error;
  }
}

function hasCode(outcome: unknown, expected: string): boolean {
  if (!(outcome instanceof CoppiceError)) return false;
  const { namespace, local } = outcome.qname ?? { namespace: ERROR_NAMESPACE, local: outcome.code };
  return expected === "*" || expected === (namespace === ERROR_NAMESPACE ? local : `Q{${namespace}}${local}`);
}

/** An error, in the query or in checking its result, is neither true nor false: `not` does not invert it. */
export function verdict(
  assertion: Entry,
  outcome: Outcome,
  environment: Environment,
): boolean | CoppiceError {
  const { name, children, attributes } = assertion;
  const parts = () => children.map((child) => verdict(child, outcome, environment));
  switch (name) {
    case "any-of":
      return parts().includes(true);
    case "all-of":
      return parts().find((part) => part !== true) ?? true;
    case "not": {
      const [part] = parts();
      return typeof part === "boolean" ? !part : part;
    }
    case "error":
      return hasCode(outcome, attributes.code);
    case "assert-serialization-error": {
      const output =
        outcome instanceof CoppiceError ? outcome : attempt(() => serializeAsDeclared(outcome, environment));
      return hasCode(output, attributes.code);
    }
    default:
      return outcome instanceof CoppiceError
        ? outcome
        : attempt(() => CHECKS[name](outcome, assertion, environment));
  }
}
