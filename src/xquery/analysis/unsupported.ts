// Libraries name these in branches that most programs never take, so a call fails only when it is made.
import type { QName } from "../../model/atomic/qname.ts";
import { BuiltinEntry } from "../function-table.ts";
import { areaOfName, unsupportedError } from "../unsupported-areas.ts";

export function unsupportedFunction(name: QName): BuiltinEntry | undefined {
  const area = areaOfName(name);
  if (!area) return undefined;
  return new BuiltinEntry({
    signature: "xdmp:unsupported($argument as item()*) as item()*",
    optional: 1,
    variadic: true,
    effects: ["side-effect"],
    doc: "Raises an error.",
    run: () => {
      throw unsupportedError("XPST0017", String(name), area);
    },
  });
}
