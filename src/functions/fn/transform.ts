import { stringOf } from "../../model/atomize.ts";
import type { FunctionItem } from "../../model/function-item.ts";
import { XMap } from "../../model/map.ts";
import { ANY_SEQUENCE, atomicType, type SequenceType } from "../../model/sequence-type.ts";
import { resolveUri } from "../../model/uri.ts";
import { builtin } from "../../xquery/builtin.ts";
import type { CallContext } from "../../xquery/context.ts";
import { option } from "../options.ts";
import { transform } from "../xslt/saxon.ts";
import { readerFor } from "../xslt/stylesheets.ts";

const URI_OPTIONS = ["stylesheet-location", "package-location", "stylesheet-base-uri", "base-output-uri"];

const POST_PROCESS = "post-process";
const POST_PROCESSOR: SequenceType = {
  item: {
    kind: "function",
    signature: { parameters: [atomicType("xs:string"), ANY_SEQUENCE], result: ANY_SEQUENCE },
  },
  occurrence: "",
};

function withAbsoluteUris(options: XMap, { baseUri }: CallContext): XMap {
  const absolute = URI_OPTIONS.flatMap((name) =>
    (options.get(name) ?? []).map((uri) => [name, [resolveUri(stringOf(uri), baseUri)]] as const),
  );
  const hasOwnBase = options.get("stylesheet-text") === undefined || baseUri === undefined;
  return XMap.from([
    ...(hasOwnBase ? [] : [["stylesheet-base-uri", [baseUri]] as const]),
    ...options.entries(),
    ...absolute,
  ]);
}

/** The function of the option post-process stays on our side of the sandbox. */
function run(context: CallContext, options: XMap): XMap {
  const postProcess = option(options, POST_PROCESS, POST_PROCESSOR)?.at(0) as FunctionItem | undefined;
  const others = XMap.from([...options.entries()].filter(([key]) => key !== POST_PROCESS));
  const results = transform(withAbsoluteUris(others, context), context.services, readerFor(context));
  if (!postProcess) return results;
  return XMap.from(
    Array.from(results.entries(), ([key, items]) => [key, postProcess.call([key], items)] as const),
  );
}

export const transformFunctions = [
  builtin({
    signature: "fn:transform($options as map(*)) as map(*)",
    effects: ["reads-database", "non-deterministic"],
    doc: "Runs an XSLT 3.0 stylesheet, and returns its results by URI. Needs the optional package saxon-js.",
    run,
  }),
];
