import { QName } from "../../model/atomic/qname.ts";
import { CoppiceError } from "../../model/errors.ts";
import type { Sequence } from "../../model/item.ts";
import { ERR_NAMESPACE } from "../../model/namespaces.ts";
import { builtin } from "../../xquery/builtin.ts";
import { describe } from "../xdmp/describe.ts";

const UNNAMED_ERROR = new QName(ERR_NAMESPACE, "FOER0000", "err");

export const diagnosticFunctions = [
  builtin({
    signature: "fn:error($name as xs:QName?, $description as xs:string, $value as item()*) as item()*",
    optional: 3,
    // Programs bind it to a variable that they never use, and expect it to be raised.
    effects: ["side-effect"],
    doc: "Raises an error. A 1.0-ml catch clause finds $description in error:code, and $value in error:data.",
    run: (_, qname: QName = UNNAMED_ERROR, description?: string, value?: Sequence) => {
      const code = qname.namespace === ERR_NAMESPACE ? qname.local : String(qname);
      const markLogicCode = description ?? "error";
      throw new CoppiceError(code, description ?? "fn:error was called", { qname, value, markLogicCode });
    },
  }),
  builtin({
    signature: "fn:trace($items as item()*, $label as xs:string) as item()*",
    optional: 1,
    effects: ["side-effect"],
    doc: "Writes $label and a description of $items to the log, and returns $items.",
    run: (context, items: Sequence, label?: string) => {
      const description = describe(items, Infinity, Infinity);
      context.services.log("info", label === undefined ? description : `${label} ${description}`);
      return items;
    },
  }),
];
