import { FN_NAMESPACE } from "../../model/namespaces.ts";
import type { Statement } from "../analysis/program.ts";
import type { FunctionTable } from "../function-table.ts";
import { Types } from "../inference/types.ts";
import { isLeaf, mapChildren, rewriteModule } from "../syntax/traverse.ts";
import type { Expr } from "../syntax/tree.ts";
import { countWhileGrouping } from "./grouping.ts";
import { liftJoinPredicate, moveJoinUp, someToJoin, splitJoinPredicate, whereToJoin } from "./joins.ts";
import { dropUnusedLet, inlineLet } from "./lets.ts";
import { dropIdentityLoop, forEachToLoop, ifToWhere, splitWhere } from "./loops.ts";
import {
  countToExists,
  headToPosition,
  limitOrderBy,
  positionTestToRange,
  subsequenceToRange,
} from "./positions.ts";

export interface RewriteContext {
  readonly types: Types;
  /** A call of an fn: function that has one parameter. */
  call(local: string, argument: Expr): Expr;
}

/** Returns undefined where it does not apply. */
type Rewrite = (expr: Expr, context: RewriteContext) => Expr | undefined;

/** The keys are the names in a plan. */
const REWRITES = Object.entries<Rewrite>({
  dropUnusedLet,
  inlineLet,
  forEachToLoop,
  ifToWhere,
  splitWhere,
  someToJoin,
  moveJoinUp,
  whereToJoin,
  dropIdentityLoop,
  splitJoinPredicate,
  liftJoinPredicate,
  headToPosition,
  subsequenceToRange,
  positionTestToRange,
  countToExists,
  limitOrderBy,
  countWhileGrouping,
}).map(([name, rewrite]) => ({ name, rewrite }));

/** Rewrites the statement in place, and adds the names of the rewrites that applied to `applied`. */
export function optimize({ main, modules }: Statement, functions: FunctionTable, applied: Set<string>): void {
  const context: RewriteContext = {
    types: new Types(modules),
    call(local, argument) {
      const builtin = functions.find(FN_NAMESPACE, local, 1);
      if (builtin === undefined) throw new Error(`The function table lacks fn:${local}`);
      return {
        kind: "builtin-call",
        builtin,
        args: [argument],
        context: main.context,
        location: argument.location,
      };
    },
  };
  const rewriteHere = (expr: Expr): Expr => {
    for (const { name, rewrite } of REWRITES) {
      const rewritten = rewrite(expr, context);
      if (rewritten === undefined) continue;
      applied.add(name);
      return rewriteHere(rewritten);
    }
    return expr;
  };
  // Outermost first, so that a part is rewritten after whatever was moved into it.
  const rewriteAll = (expr: Expr): Expr => {
    if (isLeaf(expr)) return expr;
    const outer = rewriteHere(expr);
    const whole = mapChildren(outer, rewriteAll);
    return whole === outer ? whole : rewriteHere(whole);
  };
  for (const module of modules) {
    rewriteModule(module, (expr) => {
      context.types.of(expr);
      return rewriteAll(expr);
    });
  }
}
