import { OWNER } from "../../../src/database/security/principal.ts";
import { expect, test } from "vitest";
import { itemText } from "../../../src/formats/serialize/item-text.ts";
import { builtins } from "../../../src/functions/index.ts";
import { CoppiceError } from "../../../src/model/errors.ts";
import {
  compile,
  type CompileOptions,
  type DynamicContext,
  type RunInput,
} from "../../../src/xquery/index.ts";

export interface Outcome {
  /** The items joined by spaces, or "error" and a code. */
  text: string;
  logged: string[];
  rewrites: readonly string[];
  error?: CoppiceError;
}

/** Runs a query that needs no database. */
export function run(query: string, options: Partial<CompileOptions> = {}, input: RunInput = {}): Outcome {
  const logged: string[] = [];
  const services = {
    principal: OWNER,
    log: (_: string, message: string) => void logged.push(message),
    surroundings: { modules: { root: "/" } },
  };
  const context = { now: 0, services, documents: { savepoint: () => () => {} } } as unknown as DynamicContext;
  let rewrites: readonly string[] = [];
  try {
    const [statement] = compile(query, { functions: builtins, ...options }).statements;
    ({ rewrites } = statement.plan);
    const items: string[] = [];
    statement.run(context, input, (item) => items.push(itemText(item)));
    return { text: items.join(" "), logged, rewrites };
  } catch (error) {
    if (!(error instanceof CoppiceError)) throw error;
    return { text: `error ${error.code}`, logged, rewrites, error };
  }
}

/** Each query must give its text, with and without the optimizer, and with the profiler. */
export function testQueries(
  options: Partial<CompileOptions>,
  cases: readonly (readonly [string, string])[],
): void {
  for (const [query, text] of cases) {
    test(query, () => {
      expect(run(query, options).text).toBe(text);
      expect(run(query, { ...options, optimize: false }).text).toBe(text);
      expect(run(query, { ...options, profile: true }).text).toBe(text);
    });
  }
}
