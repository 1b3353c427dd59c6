import { OWNER } from "../../src/database/security/principal.ts";
import { expect, test } from "vitest";
import { itemText } from "../../src/formats/serialize/item-text.ts";
import { builtins } from "../../src/functions/index.ts";
import { CoppiceError } from "../../src/model/errors.ts";
import { compile, type Dialect, type DynamicContext, type Services } from "../../src/xquery/index.ts";

/** A query, and its items joined by "|" or else "error" and a code. */
export type Example = readonly [query: string, outcome: string];

const LIBRARY = `module namespace shop = "urn:shop"; declare function shop:double($n) { 2 * $n };`;

export function evaluate(query: string, dialect: Dialect, services: Partial<Services> = {}): string {
  const texts: string[] = [];
  const context = {
    now: Date.now(),
    services: {
      principal: OWNER,
      readResource: () => undefined,
      surroundings: { modules: { root: "/" } },
      ...services,
    },
    documents: { savepoint: () => () => {} },
  } as unknown as DynamicContext;
  try {
    const { statements } = compile(query, {
      functions: builtins,
      dialect,
      loadModules: (_, [uri]) => (uri === "/shop.xqy" ? [{ uri, text: LIBRARY }] : []),
    });
    statements[0].run(context, {}, (item) => texts.push(itemText(item)));
    return texts.join("|");
  } catch (error) {
    if (error instanceof CoppiceError) return `error ${error.code}`;
    throw error;
  }
}

export function testExamples(dialect: Dialect, examples: readonly Example[], prolog = ""): void {
  for (const [query, outcome] of examples)
    test(query, () => expect(evaluate(prolog + query, dialect)).toBe(outcome));
}
