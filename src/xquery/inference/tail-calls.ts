import { isSubtype } from "../../model/types/subtype.ts";
import type { FunctionDeclaration } from "../syntax/declarations.ts";
import type { Expr, ExprOf } from "../syntax/tree.ts";
import { mayBeMany } from "./static-type.ts";
import type { Types } from "./types.ts";

type Functions = ReadonlySet<FunctionDeclaration>;

const knownCycles = new WeakMap<FunctionDeclaration, Functions>();

/** The parts of which the expression gives exactly one as its own value; none for other expressions. */
export function branchesOf(expr: Expr): readonly Expr[] {
  switch (expr.kind) {
    case "if":
      return [expr.then, expr.otherwise];
    case "switch":
      return [...expr.cases.map(({ result }) => result), expr.otherwise];
    case "typeswitch":
      return [...expr.cases, expr.otherwise].map(({ result }) => result);
    case "flwor":
      return expr.clauses.every(({ kind }) => kind === "let") ? [expr.result] : [];
    default:
      return [];
  }
}

/** Given an expression in tail position: whether it is a call whose result needs no more work. */
export function isTailCall(
  types: Types,
  expr: Expr,
  caller: FunctionDeclaration,
): expr is ExprOf<"declared-call"> {
  if (expr.kind !== "declared-call") return false;
  const [given, wanted] = [types.ofResult(expr.declaration), types.ofResult(caller)];
  const loops = types
    .mappedArguments(expr)
    .some((isMapped, index) => isMapped && mayBeMany(types.of(expr.args[index])));
  return !loops && isSubtype(given, wanted) && isSubtype(wanted, given);
}

/** The function, and those that it reaches by tail calls and that reach it again. */
export function tailCallCycle(types: Types, start: FunctionDeclaration): Functions {
  if (!knownCycles.has(start)) findCycles(types, start);
  return knownCycles.get(start) as Functions;
}

/** Kosaraju's algorithm, for all that `start` reaches. */
function findCycles(types: Types, start: FunctionDeclaration): void {
  const callers = new Map<FunctionDeclaration, FunctionDeclaration[]>([[start, []]]);
  const finished: FunctionDeclaration[] = [];
  const visit = (caller: FunctionDeclaration): void => {
    for (const callee of tailCallees(types, caller)) {
      if (knownCycles.has(callee) || callers.get(callee)?.push(caller)) continue;
      callers.set(callee, [caller]);
      visit(callee);
    }
    finished.push(caller);
  };
  visit(start);
  for (const first of finished.reverse()) {
    const cycle = new Set(knownCycles.has(first) ? [] : [first]);
    for (const member of cycle) {
      knownCycles.set(member, cycle);
      for (const caller of callers.get(member) ?? []) if (!knownCycles.has(caller)) cycle.add(caller);
    }
  }
}

function tailCallees(types: Types, caller: FunctionDeclaration): readonly FunctionDeclaration[] {
  const find = (expr: Expr): FunctionDeclaration[] =>
    isTailCall(types, expr, caller) ? [expr.declaration] : branchesOf(expr).flatMap(find);
  types.of(caller.body);
  return find(caller.body);
}
