import { LOG_LEVELS } from "../../database/config/server-properties.ts";
import { itemText } from "../../formats/serialize/item-text.ts";
import { CoppiceError } from "../../model/errors.ts";
import type { Sequence } from "../../model/item.ts";
import { builtin } from "../../xquery/builtin.ts";

export const logFunctions = [
  builtin({
    signature: "xdmp:log($message as item()*, $level as xs:string?) as empty-sequence()",
    optional: 1,
    effects: ["side-effect"],
    doc: "Appends each item to Logs/ErrorLog.txt, whether or not the statement commits. The level is info by default; one below the configured file-log-level is dropped.",
    run: ({ services }, items: Sequence, level: string = "info") => {
      if (!LOG_LEVELS.includes(level))
        throw new CoppiceError(
          "XDMP-ARG",
          `"${level}" is not a log level. Use one of: ${LOG_LEVELS.join(", ")}`,
        );
      for (const item of items) services.log(level, itemText(item));
    },
  }),
  builtin({
    signature: "xdmp:log-level() as xs:string",
    effects: ["reads-database"],
    doc: "Returns the configured file-log-level: the least severe level that is logged.",
    run: ({ services }) => services.tasks.logLevel(),
  }),
];
