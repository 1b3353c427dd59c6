// What the operations of the Search API share: reading a request, and answering it.
import { OWNER } from "../../../database/security/principal.ts";
import { parseDocument } from "../../../formats/parse.ts";
import { CombinedQuery } from "../../../functions/search-api/combined.ts";
import type { Criteria } from "../../../functions/search-api/matches.ts";
import { overridden, QueryOptions } from "../../../functions/search-api/options.ts";
import { translateExample } from "../../../functions/search-api/qbe.ts";
import { type Json, jsonDocument } from "../../../functions/search-api/tag-json.ts";
import { appendTag, Tag } from "../../../functions/search-api/tag.ts";
import { CtsQuery } from "../../../model/cts/query.ts";
import { CoppiceError } from "../../../model/errors.ts";
import { buildDocumentNode } from "../../../model/nodes/build.ts";
import type { XNode } from "../../../model/nodes/node.ts";
import type { CallContext } from "../../../xquery/context.ts";
import { type Content, represent, TYPES } from "../documents/content.ts";
import { answerWith } from "../documents/read.ts";
import type { TransformCall } from "../documents/settings.ts";
import { setTimestamp } from "../documents/timestamps.ts";
import { findFunction } from "../extensions/call-library.ts";
import type { Library } from "../extensions/library.ts";
import { applyTransform } from "../extensions/transforms.ts";
import type { OperationContext } from "../operation.ts";
import { type Markup, type OptionsPlace, optionsUri, type QueryInput } from "./settings.ts";

function parseMarkup(text: Markup): XNode {
  return parseDocument(text, text.trimStart().startsWith("<") ? "xml" : "json", { uri: "the query" });
}

export function readBodies(bodies: readonly Markup[], context: CallContext): CombinedQuery {
  return bodies.reduce((combined, body) => combined.add(parseMarkup(body)), new CombinedQuery(context));
}

/** The route has checked the privilege, so permissions do not apply. */
export function storedOptions(place: OptionsPlace, name: string, context: CallContext): Tag | undefined {
  const { services } = context;
  const stored = services.runAs(OWNER, () =>
    services.surroundings.snapshot(place.library.database).find(optionsUri(place, name)),
  );
  return stored && new CombinedQuery(context).add(stored.node()).options.at(0);
}

interface Asked {
  readonly criteria: Criteria;
  readonly options: QueryOptions;
}

/** `defaults` override the stored options, and are overridden by those in the request. */
export function askedBy(
  input: QueryInput,
  context: CallContext,
  defaults: readonly (Tag | undefined)[] = [],
  combined: CombinedQuery = readBodies(input.bodies, context),
): Asked {
  const stored = storedOptions(input, input.options ?? "default", context);
  if (!stored && input.options !== undefined && input.options !== "default") {
    throw new CoppiceError(
      "REST-INVALIDPARAM",
      `There are no options named ${JSON.stringify(input.options)}`,
    );
  }
  const example = combined.example && translateExample(combined.example.qbe, combined.example.isJson);
  const layers = [stored, new Tag("options", defaults), ...combined.options, example?.options];
  const options = layers.filter((layer) => layer !== undefined).reduce(overridden);
  return {
    criteria: {
      texts: [...input.texts, ...combined.texts],
      queries: [...combined.queries, ...(example ? [example.query] : [])],
      limits: limitsOf(input),
    },
    options: new QueryOptions(withModuleFunctions(context, input.library), options),
  };
}

function limitsOf({ collections, directory }: QueryInput): CtsQuery[] {
  return [
    ...(collections.length > 0 ? [new CtsQuery("collection", [collections])] : []),
    ...(directory === undefined ? [] : [new CtsQuery("directory", [[directory], ["infinity"]])]),
  ];
}

/** Whoever may search can send options, so they name no built-in. */
function withModuleFunctions(context: CallContext, library: Library): CallContext {
  return {
    ...context,
    findFunction: (name, arity, path = "") => findFunction(context, library, name, arity, path),
  };
}

export interface Forms {
  readonly xml: () => Tag;
  readonly json: () => Json;
}

export function contentIn(format: QueryInput["format"], forms: Forms): Content {
  if (format === "json") return { node: jsonDocument(forms.json()), type: TYPES.json };
  return { node: buildDocumentNode((builder) => appendTag(builder, forms.xml())), type: TYPES.xml };
}

export function answer(content: Content, operation: OperationContext, transform?: TransformCall): void {
  const transformed = transform ? applyTransform(transform, content, operation) : content;
  setTimestamp(operation);
  operation.response.status = transformed ? 200 : 204;
  if (transformed) answerWith(represent(transformed), operation.response);
}
