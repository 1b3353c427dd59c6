// Code that tells the profiler's clock which line is running. Loops are fused, so a consumer's code lies
// inside its producer's, and the line changes at each handing over of an item.
import type { Location } from "../../model/errors.ts";
import { enterLine, type Line } from "../runtime/profile.ts";
import type { Expr } from "../syntax/tree.ts";
import type { Scope } from "./scope.ts";
import type { Stream } from "./stream.ts";
import type { Unit } from "./unit.ts";

const TAKING_NO_TIME: readonly Expr["kind"][] = ["literal", "variable", "context-item"];

/** Stands in for `compile` in a unit that is profiled. */
export function profiling(compile: Unit["compile"]): Unit["compile"] {
  const lines = new Map<string, Line>();
  /** The line whose code is being written. */
  let writing: Line | undefined;

  const lineAt = ({ uri, line }: Location): Line => {
    const key = `${line} ${uri}`;
    const known = lines.get(key) ?? { uri, line };
    lines.set(key, known);
    return known;
  };

  const on = <Result>({ code }: Scope, line: Line | undefined, write: () => Result): Result => {
    const outer = writing;
    const enter = (next: Line | undefined): void => {
      if (next) code.line(`${code.call(enterLine, code.constant(next))};`);
    };
    enter((writing = line));
    const result = write();
    enter((writing = outer));
    return result;
  };

  return (expr, scope): Stream => {
    const stream = compile(expr, scope);
    if (TAKING_NO_TIME.includes(expr.kind)) return stream;
    const line = lineAt(expr.location);
    const timed = (write: (() => string) | undefined): typeof write =>
      write && (() => on(scope, line, () => scope.code.reuse(write())));
    return {
      ...stream,
      copies: undefined,
      hold: () => on(scope, line, () => stream.hold()),
      count: timed(stream.count?.bind(stream)),
      exists: timed(stream.exists?.bind(stream)),
      each(sink) {
        const consumer = writing;
        on(scope, line, () =>
          stream.each({ ...sink, item: (value) => on(scope, consumer, () => sink.item(value)) }),
        );
      },
    };
  };
}
