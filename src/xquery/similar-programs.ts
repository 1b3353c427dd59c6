// Applications build queries by putting values into text. Texts that differ only in literals share one
// compiled program, in which those literals are variables.
import { QName } from "../model/atomic/qname.ts";
import type { Sequence } from "../model/item.ts";
import { RecentlyUsed } from "../model/recently-used.ts";
import { atomicType } from "../model/sequence-type.ts";
import { externalVariable } from "./analysis/analyze.ts";
import type { Statement as Analyzed } from "./analysis/program.ts";
import { compile } from "./compile.ts";
import { LITERAL } from "./literal-pattern.ts";
import type { CompileOptions, Program, Statement } from "./program.ts";
import { mapChildren } from "./syntax/traverse.ts";
import type { Clause, Expr } from "./syntax/tree.ts";

/** A function item is written out as a place in its source, and an import ties a program to other modules. */
const UNSHAREABLE = /function|#|import|[\r\x85\u2028]/;
const MAX_LENGTH = 8192;
const MAX_FAMILIES = 256;
const NAMESPACE = "urn:coppice:literals";

/** Texts that are the same but for tokens, and those are as long in each. So all places in them agree. */
interface Family {
  tokens: readonly string[];
  /** The tokens that are variables in `program`. */
  readonly open: Set<number>;
  program?: Program;
  /** Some token that varies is no literal of the body. */
  isRefused?: boolean;
  /** Those of the running member. */
  options: CompileOptions;
}

const families = new RecentlyUsed<Family>(MAX_FAMILIES);

/** Like `compile`, for a main module whose options are the defaults of a request. */
export function compileSharing(text: string, options: CompileOptions): Program {
  if (options.namespaces || options.profile || text.length > MAX_LENGTH || UNSHAREABLE.test(text))
    return compile(text, options);
  const tokens: string[] = [];
  const offsets: number[] = [];
  const outline = text.replace(LITERAL, (token, offset: number) => {
    tokens.push(token);
    offsets.push(offset);
    return `\r${/\d/.test(token[0]) ? 0 : token[0]}${token.length}\r`;
  });
  const key = [options.uri, options.baseUri, options.dialect, options.collation, outline].join("\r");
  const family = families.get(key, () => ({ tokens, open: new Set(), options }));
  const unforeseen = [...tokens.keys()].filter(
    (index) => tokens[index] !== family.tokens[index] && !family.open.has(index),
  );
  if (unforeseen.length > 0 && !family.isRefused) {
    for (const index of unforeseen) family.open.add(index);
    [family.tokens, family.program] = [tokens, undefined];
    family.program = compileOpen(text, offsets, family);
    family.isRefused = !family.program;
  }
  if (!family.program) return compile(text, options);
  const values = new Map(
    [...family.open].map((index): [string, Sequence] => [nameOf(index).clarkName, [valueOf(tokens[index])]]),
  );
  const statements = family.program.statements.map((statement) =>
    withRun(statement, (context, input, emit) => {
      family.options = options;
      const variables = { get: (name: string) => values.get(name) ?? input.variables?.get(name) };
      statement.run(context, { ...input, variables }, emit);
    }),
  );
  return { statements, modules: [] };
}

/** Nothing unless each open token is a literal in the body of a statement. */
function compileOpen(text: string, offsets: readonly number[], family: Family): Program | undefined {
  const places = new Map([...family.open].map((index) => [placeAt(text, offsets[index]), index]));
  const { tokens } = family;
  const found = new Set<number>();
  const options: CompileOptions = {
    ...family.options,
    loadModules: (...args) => family.options.loadModules?.(...args) ?? [],
  };
  const program = compile(text, options, (statements) =>
    statements.map((statement) => openLiterals(statement, places, tokens, found)),
  );
  return found.size === places.size ? program : undefined;
}

function openLiterals(
  statement: Analyzed,
  places: ReadonlyMap<string, number>,
  tokens: readonly string[],
  found: Set<number>,
): Analyzed {
  const { main } = statement;
  // In the standard's dialects, some paths use the indexes only if their arguments are literals.
  if (main.context.dialect !== "1.0-ml") return statement;
  const clauses: Clause[] = [];
  const open = (expr: Expr): Expr => {
    if (expr.kind !== "literal") return mapChildren(expr, open);
    const { location, value } = expr;
    const index = places.get(`${location.line}:${location.column}`);
    if (index === undefined || value !== valueOf(tokens[index])) return expr;
    found.add(index);
    const given = externalVariable(nameOf(index), location, main.context);
    Object.assign(given.variable, {
      type: atomicType(typeof value === "string" ? "xs:string" : "xs:integer"),
    });
    Object.assign(main, { variables: [...main.variables, given] });
    // The planner can rely on a local variable as on a literal.
    const variable = { ...given.variable, global: false };
    clauses.push({ kind: "let", variable, value: { kind: "variable", variable: given.variable, location } });
    return { kind: "variable", variable, location };
  };
  const result = open(main.body);
  if (clauses.length > 0) main.body = { kind: "flwor", clauses, result, location: result.location };
  return statement;
}

/** A statement's plan is made only when it is asked for, so it cannot be copied. */
function withRun(statement: Statement, run: Statement["run"]): Statement {
  return Object.assign(Object.create(statement) as Statement, { run });
}

function placeAt(text: string, offset: number): string {
  const before = text.slice(0, offset).split("\n");
  return `${before.length}:${before[before.length - 1].length + 1}`;
}

function nameOf(index: number): QName {
  return new QName(NAMESPACE, `literal-${index}`, "");
}

function valueOf(token: string): string | number {
  return /\d/.test(token[0]) ? Number(token) : token.slice(1, -1);
}
