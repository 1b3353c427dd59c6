import type { Statement } from "../analysis/program.ts";
import type { Effect } from "../builtin.ts";
import type { BuiltinEntry } from "../function-table.ts";
import type { FunctionDeclaration } from "../syntax/declarations.ts";
import { children, isLeaf, mapChildren } from "../syntax/traverse.ts";
import type { Expr } from "../syntax/tree.ts";

/** A set of the flags below. */
export type Effects = number;

export const UPDATES = 1;
export const SIDE_EFFECT = 2;
export const READS_MUTABLE = 4;
const NON_DETERMINISTIC = 8;
/** Each evaluation makes nodes with a new identity. */
export const CONSTRUCTS = 16;
/** It reads a mutable value if it is given one, as a constructor or an arithmetic operator does with a map:map. */
export const MAY_READ_MUTABLE = 32;
export const READS_DATABASE = 64;

/** Such an expression is never dropped or cut short. */
export const WRITES = UPDATES | SIDE_EFFECT;
/** Such an expression is evaluated exactly where, and as often as, the query says. */
export const PINNED = WRITES | READS_MUTABLE | NON_DETERMINISTIC;

const OF_UNKNOWN_FUNCTION = SIDE_EFFECT | READS_MUTABLE | NON_DETERMINISTIC | CONSTRUCTS;

const FLAGS: Record<Effect, Effects> = {
  "reads-database": READS_DATABASE,
  updates: UPDATES,
  "side-effect": SIDE_EFFECT,
  "reads-mutable": READS_MUTABLE,
  "non-deterministic": NON_DETERMINISTIC,
};

const known = new WeakMap<Expr, Effects>();
const ofFunctions = new WeakMap<FunctionDeclaration, Effects>();

/** What a function's body does itself, and which functions it uses. */
interface Summary {
  effects: Effects;
  readonly callees: Set<FunctionDeclaration>;
}

/** A function item has the effects of its body, so a statement that makes an updating one is an update. */
function effectsOf(expr: Expr): Effects {
  if (isLeaf(expr)) return ownEffects(expr);
  let effects = known.get(expr);
  if (effects === undefined) {
    const callee = calleeOf(expr);
    effects = ownEffects(expr) | (callee ? functionEffects(callee) : 0);
    for (const child of children(expr)) effects |= effectsOf(child);
    known.set(expr, effects);
  }
  return effects;
}

export function hasEffect(expr: Expr, effects: Effects): boolean {
  return (effectsOf(expr) & effects) !== 0;
}

/** The effects of the body, of the global variables, and of the functions that they use. */
export function effectsOfStatement({ main, modules }: Statement): Effects {
  const globals = modules.flatMap(({ variables }) => variables.flatMap(({ value }) => value ?? []));
  return [main.body, ...globals].reduce((effects, root) => effects | effectsOf(root), 0);
}

/** Settles at once every function that this one reaches: what each does itself spreads to its callers. */
function functionEffects(declaration: FunctionDeclaration): Effects {
  const known = ofFunctions.get(declaration);
  if (known !== undefined) return known;
  const callers = new Map<FunctionDeclaration, FunctionDeclaration[]>([[declaration, []]]);
  for (const caller of callers.keys()) {
    if (ofFunctions.has(caller)) continue;
    const { effects, callees } = summarize(caller);
    ofFunctions.set(caller, effects);
    for (const callee of callees) if (!callers.get(callee)?.push(caller)) callers.set(callee, [caller]);
  }
  const pending = [...callers.keys()];
  for (let callee = pending.pop(); callee !== undefined; callee = pending.pop()) {
    for (const caller of callers.get(callee) ?? []) {
      const effects = functionEffects(caller) | functionEffects(callee);
      if (effects !== functionEffects(caller)) pending.push(caller);
      ofFunctions.set(caller, effects);
    }
  }
  return functionEffects(declaration);
}

function summarize(declaration: FunctionDeclaration): Summary {
  const summary: Summary = { effects: 0, callees: new Set() };
  const visit = (expr: Expr): Expr => {
    const callee = calleeOf(expr);
    if (callee) summary.callees.add(callee);
    summary.effects |= ownEffects(expr);
    return mapChildren(expr, visit);
  };
  visit(declaration.body);
  return summary;
}

export function calleeOf(expr: Expr): FunctionDeclaration | undefined {
  if (expr.kind === "declared-call") return expr.declaration;
  return expr.kind === "function-reference" && expr.target.kind === "declared"
    ? expr.target.declaration
    : undefined;
}

function ownEffects(expr: Expr): Effects {
  switch (expr.kind) {
    case "assign":
      return SIDE_EFFECT;
    case "variable":
      return expr.variable.assigned ? READS_MUTABLE : 0;
    case "database-scan":
    case "database-count":
    case "database-exists":
      return READS_DATABASE;
    case "dynamic-call":
      return OF_UNKNOWN_FUNCTION;
    case "builtin-call":
      return builtinEffects(
        expr.builtin,
        expr.args.map(({ kind }) => kind === "inline-function" || kind === "function-reference"),
      );
    case "function-reference":
      return expr.target.kind === "builtin"
        ? builtinEffects(
            expr.target.builtin,
            expr.target.builtin.parameters.slice(0, expr.arity).map(() => false),
          )
        : 0;
    case "arithmetic":
    case "unary":
      return children(expr).some(({ kind }) => kind === "literal") ? 0 : MAY_READ_MUTABLE;
    case "document":
    case "element":
    case "object-node":
    case "value-node":
      return CONSTRUCTS | MAY_READ_MUTABLE;
    case "attribute":
    case "text":
    case "comment":
    case "processing-instruction":
    case "namespace":
      return CONSTRUCTS;
    default:
      return 0;
  }
}

/** A function that is written out as an argument brings its own effects. Any other may have them all. */
function builtinEffects(builtin: BuiltinEntry, areWrittenOut: readonly boolean[]): Effects {
  const callsBack = builtin.parameters.some(
    ({ item }, index) => item.kind === "function" && areWrittenOut[index] === false,
  );
  return builtin.effects.reduce((all, effect) => all | FLAGS[effect], callsBack ? OF_UNKNOWN_FUNCTION : 0);
}
