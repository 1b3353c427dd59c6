import { isTraced } from "../../database/config/group.ts";
import { itemText } from "../../formats/serialize/item-text.ts";
import type { Sequence } from "../../model/item.ts";
import { builtin } from "../../xquery/builtin.ts";
import { configurationOf } from "../database-access.ts";

export const traceFunctions = [
  builtin({
    signature: "xdmp:trace($event as xs:string, $value as item()*) as empty-sequence()",
    effects: ["side-effect"],
    doc: "Logs the value at the level info, if the event is enabled.",
    run(context, event: string, value: Sequence) {
      if (isTraced(configurationOf(context), event))
        context.services.log("info", `[Event:id=${event}] ${value.map((item) => itemText(item)).join(" ")}`);
    },
  }),
  builtin({
    signature: "xdmp:trace-enabled($event as xs:string) as xs:boolean",
    effects: ["reads-database"],
    doc: "Tells whether the group has events-activated, and this name in its list event.",
    run: (context, event: string) => isTraced(configurationOf(context), event),
  }),
];
