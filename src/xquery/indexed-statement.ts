import type { IndexDefinition } from "../index/columns/definition.ts";
import type { Statement } from "./program.ts";

/** A statement that is planned once for each set of indexes that it meets. `plain` is its plan for none. */
export function withIndexPlans(
  plain: Statement,
  replan: (indexes: readonly IndexDefinition[]) => Statement,
): Statement {
  const plans = new Map<string, Statement>();
  const planned = (indexes: readonly IndexDefinition[]): Statement => {
    const key = indexes.map(({ id }) => id).join();
    const statement = plans.get(key) ?? replan(indexes);
    plans.set(key, statement);
    return statement;
  };
  const { isUpdate, staticContext, options } = plain;
  return {
    isUpdate,
    staticContext,
    options,
    get plan() {
      return plain.plan;
    },
    planWith: (indexes) => planned(indexes).plan,
    run(context, input, emit) {
      const indexes = context.documents.transaction?.snapshot.builtIndexes ?? [];
      (indexes.length === 0 ? plain : planned(indexes)).run(context, input, emit);
    },
  };
}
