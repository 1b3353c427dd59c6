// Runs of steps such as a/b/@c, which one loop follows, and which a large table answers from a list.
import { ATTRIBUTE, ELEMENT, KIND_BITS, KIND_MASK, tagOf, TEXT } from "../../model/nodes/kinds.ts";
import { LARGE_TABLE, ListedPath } from "../../model/nodes/table-lists.ts";
import type { Expr, ExprOf } from "../syntax/tree.ts";
import { exactName } from "./axes.ts";
import type { Code } from "./code.ts";
import type { Row } from "./value.ts";

/** The tag of what the step selects before its predicates, if it can be part of a `PlainPath`. */
export function tagOfStep({ axis, test }: ExprOf<"step">): number | undefined {
  if (test.kind !== "name")
    return axis === "child" && test.nodeKind === TEXT && !test.name ? TEXT : undefined;
  const name = exactName(test);
  if (name === undefined) return undefined;
  return axis === "child" ? tagOf(ELEMENT, name) : axis === "attribute" ? tagOf(ATTRIBUTE, name) : undefined;
}

function plainTag(expr: Expr): number | undefined {
  return expr.kind === "step" && expr.predicates.length === 0 ? tagOfStep(expr) : undefined;
}

/** A path as the plain steps at its end, and the path that has the first of them. */
export function plainSteps(expr: ExprOf<"path">): { head: ExprOf<"path">; tags: number[] } | undefined {
  const tag = plainTag(expr.right);
  if (tag === undefined) return undefined;
  const before = expr.left.kind === "path" ? plainSteps(expr.left) : undefined;
  const goesOn = before && (before.tags[before.tags.length - 1] & KIND_MASK) === ELEMENT;
  return goesOn ? { head: before.head, tags: [...before.tags, tag] } : { head: expr, tags: [tag] };
}

/** With `takesCopies`, it may visit copies of the nodes. */
export function followSteps(
  code: Code,
  origin: Row,
  tags: readonly number[],
  takesCopies: boolean,
  visit: (node: Row) => void,
): void {
  const [table, row] = [code.reuse(origin.table), code.reuse(origin.row)];
  const isAttribute = (tags[0] & KIND_MASK) === ATTRIBUTE;
  const attribute = `${table}.attribute(${row}, ${tags[0] >> KIND_BITS})`;
  // An attribute's row is beside its element's, so only its value is worth a list.
  if (isAttribute && !takesCopies) {
    const found = code.define(attribute);
    return code.when(`${found} >= 0`, () => visit({ table, row: found }));
  }
  const path = code.constant(new ListedPath(tags, takesCopies));
  const list = code.define(`${table}.rowCount < ${LARGE_TABLE} ? undefined : ${path}.listIn(${table})`);
  const source = takesCopies ? code.define(`${list}?.copies ?? ${table}`) : table;
  const visitPlace = (place: string): void =>
    visit({ table: source, row: code.define(`${list} ? ${list}.rows[${place}] : ${place}`) });
  if (isAttribute) {
    const place = code.define(`${list} ? ${list}.first(${row}) : ${attribute}`);
    return code.when(`${place} >= 0`, () => visitPlace(place));
  }
  const place = code.name("index");
  const first = `${list} ? ${list}.first(${row}) : ${path}.first(${table}, ${row})`;
  const next = `${list} ? ${list}.next(${row}, ${place}) : ${path}.next(${table}, ${row}, ${place})`;
  code.loop(`for (let ${place} = ${first}; ${place} >= 0; ${place} = ${next})`, () => visitPlace(place));
}
