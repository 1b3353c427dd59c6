import type { Value } from "./model.ts";

const TOKENS = /"[^"]*"|'[^']*'|[[\]()|]/g;

/** The expression that selects, from a document node, all that an XSLT pattern matches. */
export function patternToPath(pattern: Value): Value & { readonly written: string } {
  return { ...pattern, text: alternativesOf(pattern.text).map(pathOf).join(" | "), written: pattern.text };
}

function pathOf(alternative: string): string {
  if (/^\s*(\/|id\s*\()/.test(alternative)) return `(${alternative})`;
  return /^\s*document-node\s*\(/.test(alternative) ? `(self::${alternative})` : `//(${alternative})`;
}

function alternativesOf(pattern: string): string[] {
  const alternatives: string[] = [];
  let start = 0;
  let depth = 0;
  for (const { 0: token, index } of pattern.matchAll(TOKENS)) {
    if (token === "[" || token === "(") depth++;
    else if (token === "]" || token === ")") depth--;
    else if (token === "|" && depth === 0) {
      alternatives.push(pattern.slice(start, index));
      start = index + 1;
    }
  }
  return [...alternatives, pattern.slice(start)];
}
