import type { CaseResult } from "../suite.ts";
import { contentOf, type Entry, type TestCase } from "./catalog.ts";

const LONGEST_TEXT = 1200;

function describe(assertion: Entry): string {
  const { name, attributes, children } = assertion;
  if (children.length > 0) return `${name}(${children.map(describe).join(", ")})`;
  return `${name} ${attributes.code ?? contentOf(assertion)}`.trim();
}

function field(label: string, text: string): string {
  const shown = text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT)}...` : text;
  return `  ${label.padEnd(10)}${shown.replace(/\s*\n\s*/g, "\n            ")}\n`;
}

export function failure(testCase: TestCase, reason: string, actual: string): CaseResult {
  const details =
    field("query", contentOf(testCase.test).trim()) +
    field("expected", describe(testCase.assertion)) +
    field("actual", actual);
  return { id: testCase.name, group: testCase.set, outcome: "failed", reason, details };
}
