import type * as Acorn from "acorn";
import { loadAcorn, loadAcornWalk } from "./acorn.ts";
import { type Edit, edited } from "./insertions.ts";

/** A global function that is shown each object before a script changes it, and returns it. */
export const GUARD = "coppice$guard";

/** Turns `a.b = c` into `GUARD(a).b = c`, and so for every kind of write. Nothing if one cannot be guarded. */
export function withGuardedWrites(code: string): string | undefined {
  const edits: Edit[] = [];
  const guard = ({ start, end }: Acorn.Node): unknown =>
    edits.push([start, start, `${GUARD}((`], [end, end, "))"]);
  const write = (target: Acorn.AnyNode): void => {
    if (target.type === "ChainExpression") throw new SyntaxError("A call would end the optional chain");
    if (target.type !== "MemberExpression" || target.object.type === "Super") return;
    if (!code.startsWith("coppice$", target.start)) guard(target.object);
  };
  try {
    loadAcornWalk().simple(loadAcorn().parse(code, { ecmaVersion: "latest" }), {
      // The left of an assignment, and each part of one that destructures.
      Pattern: write,
      UpdateExpression: ({ argument }) => write(argument),
      UnaryExpression: ({ operator, argument }) => operator === "delete" && write(argument),
      ForInStatement: ({ left }) => write(left),
      ForOfStatement: ({ left }) => write(left),
      WithStatement: ({ object }) => guard(object),
    });
  } catch {
    return undefined;
  }
  return edited(code, edits);
}
