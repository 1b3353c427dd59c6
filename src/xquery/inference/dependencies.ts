import type { BuiltinEntry } from "../function-table.ts";
import { children, isLeaf } from "../syntax/traverse.ts";
import type { Clause, Expr, Variable, WindowCondition } from "../syntax/tree.ts";

export const CONTEXT_ITEM = 1;
export const CONTEXT_POSITION = 2;
export const CONTEXT_SIZE = 4;

/** What an expression takes from its surroundings. */
interface Dependencies {
  /** The local variables that it reads or assigns but does not bind. */
  readonly variables: ReadonlySet<Variable>;
  /** A set of the flags above. */
  readonly focus: number;
}

const FOCUS_OF_BUILTINS = new Map([
  ["fn:position", CONTEXT_POSITION],
  ["fn:last", CONTEXT_SIZE],
  ["xdmp:value", CONTEXT_ITEM],
  ["xdmp:unpath", CONTEXT_ITEM],
  ["fn:function-lookup", CONTEXT_ITEM | CONTEXT_POSITION | CONTEXT_SIZE],
]);

const NO_VARIABLES: ReadonlySet<Variable> = new Set();
const ON_NOTHING: Dependencies = { variables: NO_VARIABLES, focus: 0 };
const ON_CONTEXT_ITEM: Dependencies = { variables: NO_VARIABLES, focus: CONTEXT_ITEM };
const known = new WeakMap<Expr | Variable, Dependencies>();

export function dependenciesOf(expr: Expr): Dependencies {
  if (isLeaf(expr) && expr.kind !== "variable") return ownFocus(expr) === 0 ? ON_NOTHING : ON_CONTEXT_ITEM;
  const key = expr.kind === "variable" ? expr.variable : expr;
  let dependencies = known.get(key);
  if (dependencies === undefined) known.set(key, (dependencies = gather(expr)));
  return dependencies;
}

export function usesFocus(
  expr: Expr,
  parts: number = CONTEXT_ITEM | CONTEXT_POSITION | CONTEXT_SIZE,
): boolean {
  return (dependenciesOf(expr).focus & parts) !== 0;
}

export function usesVariable(expr: Expr, variable: Variable): boolean {
  return dependenciesOf(expr).variables.has(variable);
}

/** Whether the child is evaluated with a focus other than its parent's. */
export function hasOwnFocus(parent: Expr, child: Expr): boolean {
  switch (parent.kind) {
    case "path":
    case "simple-map":
      return child === parent.right;
    case "filter":
      return child === parent.predicate;
    case "search-path":
    case "database-count":
    case "database-exists":
      return child === parent.each;
    case "database-nodes":
      return !parent.operands.includes(child);
    default:
      return parent.kind === "step" || parent.kind === "inline-function";
  }
}

export function focusOfBuiltin(builtin: BuiltinEntry, arity: number): number {
  return builtin.defaultsToFocus(arity) ? CONTEXT_ITEM : (FOCUS_OF_BUILTINS.get(builtin.label) ?? 0);
}

export function variablesOfClause(clause: Clause): Variable[] {
  switch (clause.kind) {
    case "for":
      return present([clause.variable, clause.position]);
    case "let":
    case "count":
      return [clause.variable];
    case "group-by":
      return [...clause.keys, ...clause.regrouped].map(({ variable }) => variable);
    case "window":
      return [clause.variable, ...variablesOfCondition(clause.start), ...variablesOfCondition(clause.end)];
    default:
      return [];
  }
}

/** Most expressions use no variable, or the same ones as one of their parts, and then share its set. */
function gather(expr: Expr): Dependencies {
  const isLocal = (expr.kind === "variable" || expr.kind === "assign") && !expr.variable.global;
  let variables = isLocal ? new Set([expr.variable]) : NO_VARIABLES;
  let own: Set<Variable> | undefined;
  let focus = ownFocus(expr);
  for (const child of children(expr)) {
    const inner = dependenciesOf(child);
    if (variables.size === 0) variables = inner.variables;
    for (const variable of inner.variables) {
      if (!variables.has(variable)) variables = (own ??= new Set(variables)).add(variable);
    }
    if (!hasOwnFocus(expr, child)) focus |= inner.focus;
  }
  for (const variable of boundVariables(expr)) {
    variables = own ??= new Set(variables);
    own.delete(variable);
  }
  return { variables, focus };
}

function ownFocus(expr: Expr): number {
  switch (expr.kind) {
    case "context-item":
    case "root":
    case "step":
      return CONTEXT_ITEM;
    case "position-range":
      return CONTEXT_POSITION;
    case "builtin-call":
      return focusOfBuiltin(expr.builtin, expr.args.length);
    case "function-reference":
      return expr.target.kind === "builtin" ? focusOfBuiltin(expr.target.builtin, expr.arity) : 0;
    default:
      return 0;
  }
}

function boundVariables(expr: Expr): readonly Variable[] {
  switch (expr.kind) {
    case "flwor":
      return expr.clauses.flatMap(variablesOfClause);
    case "quantified":
      return [expr.variable];
    case "typeswitch":
      return present([...expr.cases, expr.otherwise].map(({ variable }) => variable));
    case "try":
      return expr.catches.flatMap(({ bindings }) => bindings.map(({ variable }) => variable));
    case "inline-function":
      return expr.parameters;
    default:
      return [];
  }
}

function variablesOfCondition(condition: WindowCondition | undefined): Variable[] {
  return condition
    ? present([condition.current, condition.position, condition.previous, condition.next])
    : [];
}

function present(variables: readonly (Variable | undefined)[]): Variable[] {
  return variables.filter((variable) => variable !== undefined);
}
