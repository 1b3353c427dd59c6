// Concatenating sequences reads them, so a loop that collects tasks' results would wait for each in turn.
// Instead each future is packed as one item, which is unpacked only where something looks at the value.
import type { Item, Sequence } from "../model/item.ts";
import { builtin } from "./builtin.ts";
import { BuiltinEntry } from "./function-table.ts";
import { usesVariable } from "./inference/dependencies.ts";
import type { Module } from "./syntax/declarations.ts";
import { containsExpr, mapChildren, mapClause, rewriteModule } from "./syntax/traverse.ts";
import type { Clause, Expr, Variable } from "./syntax/tree.ts";

class Packed {
  readonly future: Sequence;

  constructor(future: Sequence) {
    this.future = future;
  }
}

const PACK = builtin({
  signature: "xdmp:pack-future($future as item()*) as item()*",
  effects: ["side-effect"],
  doc: "Makes one item of a sequence, without looking into it.",
  run: (_, future: Sequence) => [new Packed(future)],
});

const UNPACK = builtin({
  signature: "xdmp:unpack-futures($items as item()*) as item()*",
  effects: ["side-effect"],
  doc: "Puts the items of each packed future in its place.",
  run: (_, items: readonly (Item | Packed)[]) =>
    items.flatMap((item) => (item instanceof Packed ? [...item.future] : [item])),
});

/** Options are the last argument, and only they can ask for a result. */
function mayBeFuture(expr: Expr): boolean {
  if (expr.kind !== "builtin-call" || !expr.builtin.row.future) return false;
  const options = expr.args.at(expr.builtin.parameters.length - 1);
  return options !== undefined && !plainlyLacksResult(options);
}

function plainlyLacksResult(options: Expr): boolean {
  const isOtherOption = (part: Expr): boolean =>
    part.kind === "element" && part.name.fixed !== undefined && part.name.fixed.local !== "result";
  return options.kind === "element" && options.content.every(isOtherOption);
}

/** Rewrites the module in place. */
export function deferFutures(module: Module): void {
  rewriteModule(module, (expr) => (containsExpr(expr, mayBeFuture) ? new Deferral(module).used(expr) : expr));
}

class Deferral {
  private readonly module: Module;
  private readonly packedVariables = new Set<Variable>();
  /** Counts the places found so far that give packed futures. */
  private found = 0;

  constructor(module: Module) {
    this.module = module;
  }

  /** The expression, where its value is looked at. */
  readonly used = (expr: Expr): Expr => {
    const { rewritten, isPacked } = this.inspect(expr);
    return isPacked ? this.call(UNPACK, rewritten) : rewritten;
  };

  /** The expression, where its items are only handed on. */
  private readonly passed = (expr: Expr): Expr => {
    const { used, passed } = this;
    if (expr.kind === "variable" && this.packedVariables.has(expr.variable)) this.found++;
    switch (expr.kind) {
      case "sequence":
        return mapChildren(expr, passed);
      case "if":
        return {
          ...expr,
          condition: used(expr.condition),
          then: passed(expr.then),
          otherwise: passed(expr.otherwise),
        };
      case "simple-map":
        return { ...expr, left: used(expr.left), right: passed(expr.right) };
      case "flwor":
        return {
          ...expr,
          clauses: expr.clauses.map((clause) => this.clause(clause, expr)),
          result: passed(expr.result),
        };
      default:
        if (!mayBeFuture(expr)) return mapChildren(expr, used);
        this.found++;
        return this.call(PACK, mapChildren(expr, used));
    }
  };

  private clause(clause: Clause, flwor: Expr): Clause {
    // A declared type has to be checked, and xdmp:set could mix in anything.
    if (clause.kind !== "let" || clause.variable.type || clause.variable.assigned)
      return mapClause(clause, this.used);
    const { rewritten, isPacked } = this.inspect(clause.value);
    // A function's captured values may be written out.
    const captures = (expr: Expr): boolean =>
      expr.kind === "inline-function" && usesVariable(expr, clause.variable);
    if (isPacked && containsExpr(flwor, captures)) return { ...clause, value: this.call(UNPACK, rewritten) };
    if (isPacked) this.packedVariables.add(clause.variable);
    return { ...clause, value: rewritten };
  }

  private inspect(expr: Expr): { rewritten: Expr; isPacked: boolean } {
    const before = this.found;
    const rewritten = this.passed(expr);
    const isPacked = this.found > before;
    this.found = before;
    return { rewritten, isPacked };
  }

  private call(row: typeof PACK, argument: Expr): Expr {
    const { context } = this.module;
    return {
      kind: "builtin-call",
      builtin: new BuiltinEntry(row),
      args: [argument],
      context,
      location: argument.location,
    };
  }
}
