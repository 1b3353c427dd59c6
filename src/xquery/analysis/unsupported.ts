// Libraries name these in branches that most programs never take, so a call fails only when it is made.
import type { QName } from "../../model/atomic/qname.ts";
import { CoppiceError } from "../../model/errors.ts";
import { XDMP_NAMESPACE } from "../../model/namespaces.ts";
import { BuiltinEntry } from "../function-table.ts";

/** The parts of MarkLogic that coppice does not have, by the namespace of their functions. */
const AREAS = new Map([
  [`${XDMP_NAMESPACE}/dbg`, "the debugger"],
  [`${XDMP_NAMESPACE}/profile`, "the profiler"],
]);

export function unsupportedFunction(name: QName): BuiltinEntry | undefined {
  const area = AREAS.get(name.namespace);
  if (area === undefined) return undefined;
  return new BuiltinEntry({
    signature: "xdmp:unsupported($argument as item()*) as item()*",
    optional: 1,
    variadic: true,
    effects: ["side-effect"],
    doc: "Raises an error.",
    run: () => {
      const message = `${String(name)} is part of ${area}, which coppice does not have`;
      throw new CoppiceError("XPST0017", message);
    },
  });
}
