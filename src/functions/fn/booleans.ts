import { effectiveBooleanValue } from "../../model/boolean-value.ts";
import type { Sequence } from "../../model/item.ts";
import { builtin } from "../../xquery/builtin.ts";

export const booleanFunctions = [
  builtin({
    signature: "fn:true() as xs:boolean",
    effects: [],
    doc: "Returns true, for which XQuery has no literal.",
    run: () => true,
  }),
  builtin({
    signature: "fn:false() as xs:boolean",
    effects: [],
    doc: "Returns false, for which XQuery has no literal.",
    run: () => false,
  }),
  builtin({
    signature: "fn:boolean($items as item()*) as xs:boolean",
    effects: [],
    doc: "Tells whether $items would count as true in a condition. In 1.0-ml, several values do.",
    run: (context, items: Sequence) => effectiveBooleanValue(items, context.dialect === "1.0-ml"),
  }),
  builtin({
    signature: "fn:not($items as item()*) as xs:boolean",
    effects: [],
    doc: "Tells whether $items would count as false in a condition.",
    run: (context, items: Sequence) => !effectiveBooleanValue(items, context.dialect === "1.0-ml"),
  }),
];
