import { stringOf } from "../../model/atomize.ts";
import { XMap } from "../../model/map.ts";
import { resolveUri } from "../../model/uri.ts";
import { builtin } from "../../xquery/builtin.ts";
import type { CallContext } from "../../xquery/context.ts";
import { transform } from "../xslt/saxon.ts";
import { readerFor } from "../xslt/stylesheets.ts";

const URI_OPTIONS = ["stylesheet-location", "package-location", "stylesheet-base-uri", "base-output-uri"];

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

export const transformFunctions = [
  builtin({
    signature: "fn:transform($options as map(*)) as map(*)",
    effects: ["reads-database", "non-deterministic"],
    doc: "Runs an XSLT 3.0 stylesheet, and returns its results by URI. Needs the optional package saxon-js.",
    run: (context, options: XMap) =>
      transform(withAbsoluteUris(options, context), context.services, readerFor(context)),
  }),
];
