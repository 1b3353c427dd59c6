import type { Sequence } from "../../model/item.ts";
import { CoppiceError } from "../../model/errors.ts";
import type { MutableMap } from "../../model/marklogic-values.ts";
import { builtin } from "../../xquery/builtin.ts";
import type { CallContext } from "../../xquery/context.ts";
import { loadNow } from "../load-now.ts";

function callSearchApi(context: CallContext, name: string, ...args: Sequence[]): Sequence {
  const { SEARCH_API } = loadNow(() => import("./api.ts"));
  const implementation = Object.hasOwn(SEARCH_API, name) ? SEARCH_API[name] : undefined;
  if (implementation) return implementation(context, ...args);
  throw new CoppiceError("XPST0017", `The Search API has no function ${name}`);
}

export const searchApiFunctions = [
  builtin({
    signature: "cts:parse($text as xs:string, $bindings as map:map?) as cts:query",
    optional: 1,
    effects: ["reads-database", "reads-mutable"],
    doc: "Parses query text. The map binds each tag to a reference, a field's name or a function.",
    run: (context, text: string, bindings?: MutableMap) =>
      callSearchApi(context, "cts:parse", [text], bindings ? [bindings] : [])[0],
  }),
  builtin({
    signature: "xdmp:search-api($function as xs:string, $argument as item()*) as item()*",
    optional: 1,
    variadic: true,
    javascript: false,
    effects: ["reads-database", "non-deterministic"],
    doc: "Calls a function of the Search API for search.xqy. Only coppice has it.",
    run: callSearchApi,
  }),
];
