import { itemText } from "../../formats/serialize/item-text.ts";
import { CoppiceError } from "../../model/errors.ts";
import type { Item, Sequence } from "../../model/item.ts";
import { builtin } from "../../xquery/builtin.ts";
import { readInvocation } from "./invocation.ts";

const SPAWN_OPTIONS = ["priority"];

const LOGGED_LEVELS = ["emergency", "alert", "critical", "error", "warning", "notice", "info"];
const DROPPED_LEVELS = ["config", "debug", "fine", "finer", "finest"];

export const taskFunctions = [
  builtin({
    signature: "xdmp:spawn($path as xs:string, $vars as item()*, $options as item()?) as item()*",
    optional: 2,
    effects: ["side-effect"],
    doc: "Queues a task that runs the module at $path. $vars alternates QNames and values, or is maps keyed by Clark name. The option priority is normal or higher.",
    run: (context, path: string, vars?: Sequence, options?: Item) => {
      const { invocation, own } = readInvocation(context, { path }, vars, options, SPAWN_OPTIONS);
      return context.services.spawn(invocation, own);
    },
  }),
  builtin({
    signature: "xdmp:log($message as item()*, $level as xs:string?) as empty-sequence()",
    optional: 1,
    effects: ["side-effect"],
    doc: "Appends each item to Logs/ErrorLog.txt at once, whether or not the statement commits. Levels below info, the default, are dropped.",
    run: (context, items: Sequence, level: string = "info") => {
      if (isLogged(level)) for (const item of items) context.services.log(level, itemText(item));
    },
  }),
  builtin({
    signature: "xdmp:sleep($milliseconds as xs:unsignedInt) as empty-sequence()",
    effects: ["side-effect"],
    doc: "Waits for that many milliseconds. A task keeps its slot meanwhile.",
    run: (context, milliseconds: number) => context.services.sleep(milliseconds),
  }),
];

function isLogged(level: string): boolean {
  if (LOGGED_LEVELS.includes(level)) return true;
  if (DROPPED_LEVELS.includes(level)) return false;
  const levels = [...LOGGED_LEVELS, ...DROPPED_LEVELS].join(", ");
  throw new CoppiceError("XDMP-ARG", `"${level}" is not a log level. Use one of: ${levels}`);
}
