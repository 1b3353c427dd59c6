// Makes a function that was written out again: its program is compiled with the function as its body.
import { QName } from "../model/atomic/qname.ts";
import { CoppiceError, type Location } from "../model/errors.ts";
import { XDMP_NAMESPACE } from "../model/namespaces.ts";
import { externalVariable } from "./analysis/analyze.ts";
import type { Statement as Analyzed } from "./analysis/program.ts";
import { compile } from "./compile.ts";
import type { FunctionTable } from "./function-table.ts";
import { dependenciesOf } from "./inference/dependencies.ts";
import { hasEffect, WRITES } from "./inference/effects.ts";
import { type Entry, readListing } from "./listing.ts";
import type { CompileOptions, Program } from "./program.ts";
import { capturedName } from "./runtime/origins.ts";
import { literal } from "./syntax/build.ts";
import { children } from "./syntax/traverse.ts";
import type { Clause, Expr } from "./syntax/tree.ts";

/** A program of one statement, which takes the captured values as external variables and returns the function. */
export function compileEntry(listing: string, entry: string, given: CompileOptions): Program {
  const { text, options } = readListing(listing, given);
  const [wanted, place] = JSON.parse(entry) as [number, Entry];
  const { statements, modules } = compile(text, options, (analyzed, functions) =>
    analyzed.map((statement, index) => (index === wanted ? enterAt(statement, place, functions) : undefined)),
  );
  return { statements, modules: [{ uri: options.uri ?? "", text }, ...modules] };
}

function enterAt(statement: Analyzed, entry: Entry, functions: FunctionTable): Analyzed {
  const { main, modules } = statement;
  const expr = expressionAt(statement, entry, functions);
  if (!expr) throw new CoppiceError("COPPICE-CORRUPT", "A stored function is missing from its source");
  for (const declaration of modules.flatMap(({ variables }) => variables)) {
    // Its effects have happened once already.
    if (declaration.value && hasEffect(declaration.value, WRITES)) declaration.value = undefined;
    Object.assign(declaration, { external: true });
  }
  const { location } = expr;
  const clauses = [...dependenciesOf(expr).variables].map((variable): Clause => {
    const given = externalVariable(QName.fromClarkName(capturedName(variable)), location, main.context);
    Object.assign(main, { variables: [...main.variables, given] });
    return { kind: "let", variable, value: { kind: "variable", variable: given.variable, location } };
  });
  main.body = clauses.length === 0 ? expr : { kind: "flwor", clauses, result: expr, location };
  return statement;
}

function expressionAt({ main, modules }: Analyzed, entry: Entry, functions: FunctionTable): Expr | undefined {
  if (entry.kind === "body") return main.body;
  const { location } = main.body;
  if (entry.kind === "reference") {
    const { context } = modules.find((module) => module.context.moduleUri === entry.module) ?? main;
    const values = [QName.fromClarkName(entry.name), ...(entry.path === undefined ? [] : [entry.path])];
    const builtin = functions.find(XDMP_NAMESPACE, "function", values.length);
    const args = values.map((value): Expr => literal(value, location));
    return builtin && { kind: "builtin-call", builtin, args, context, location };
  }
  const isThere = ({ uri, line, column }: Location): boolean =>
    uri === entry.location.uri && line === entry.location.line && column === entry.location.column;
  const declarations = modules.flatMap((module) => module.functions);
  if (entry.kind === "declared") {
    const declaration = declarations.find((each) => isThere(each.location));
    if (!declaration) return undefined;
    const { name, parameters } = declaration;
    const target = { kind: "declared", declaration } as const;
    return {
      kind: "function-reference",
      name,
      arity: parameters.length,
      target,
      context: main.context,
      location,
    };
  }
  const values = modules.flatMap(({ variables }) => variables.flatMap(({ value }) => value ?? []));
  const pending = [main.body, ...values, ...declarations.map(({ body }) => body)];
  for (const expr of pending) {
    if (expr.kind === "inline-function" && isThere(expr.location)) return expr;
    for (const child of children(expr)) pending.push(child);
  }
  return undefined;
}
