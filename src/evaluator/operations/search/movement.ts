import { itemText } from "../../../formats/serialize/item-text.ts";
import { resolve } from "../../../functions/search-api/matches.ts";
import { queryToJson } from "../../../model/cts/json.ts";
import type { CtsQuery } from "../../../model/cts/query.ts";
import type { Sequence } from "../../../model/item.ts";
import type { CallContext } from "../../../xquery/context.ts";
import { setTimestamp } from "../documents/timestamps.ts";
import type { Operation } from "../operation.ts";
import { askedBy } from "./request.ts";
import type { QueryInput } from "./settings.ts";

const NEXT_URIS = `declare variable $after external; declare variable $most external; declare variable $query external;
  cts:uris($after, "limit=" || $most, $query)[not(. = $after)]`;

function queryOf(input: QueryInput, context: CallContext): CtsQuery {
  const { criteria, options } = askedBy(input, context);
  return resolve(criteria, options).query;
}

/** Into a cts query, as JSON. */
export const translateQuery: Operation<QueryInput, string> = {
  updates: false,
  run: (input, { context }) => itemText(queryToJson(queryOf(input, context))),
};

interface UriPage extends QueryInput {
  /** From 1. It counts only without `after`. */
  readonly start: number;
  readonly length: number;
  readonly after?: string;
}

export const listUris: Operation<UriPage, void> = {
  updates: false,
  run(input, operation) {
    const { context, response } = operation;
    const { after, length } = input;
    const skipped = after === undefined ? input.start - 1 : 0;
    const variables = new Map<string, Sequence>([
      ["after", after === undefined ? [] : [after]],
      ["most", [skipped + length + 1]],
      ["query", [queryOf(input, context)]],
    ]);
    const options = { sameStatement: true, defaults: {}, run: {} };
    const target = { code: NEXT_URIS, language: "xquery" } as const;
    const found = context.services.surroundings.evaluate({ target, caller: undefined, variables, options });
    const uris = found.slice(skipped, skipped + length);
    // The npm client takes any body for a list, so the end has none.
    if (uris.length === 0) return void (response.status = 404);
    setTimestamp(operation);
    response.setHeader("Content-Type", "text/uri-list; charset=utf-8");
    for (const uri of uris) response.write(`${itemText(uri)}\r\n`);
  },
};
