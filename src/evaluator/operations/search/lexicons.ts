import { suggest, type SuggestRequest, suggestionsAsTag } from "../../../functions/search-api/suggest.ts";
import { leaf } from "../../../functions/search-api/tag.ts";
import {
  valuesAsJson,
  valuesAsTag,
  valuesOf,
  type ValuesRequest,
} from "../../../functions/search-api/values.ts";
import type { TransformCall } from "../documents/settings.ts";
import type { Operation } from "../operation.ts";
import { answer, askedBy, contentIn } from "./request.ts";
import type { QueryInput } from "./settings.ts";

interface ValuesInput extends QueryInput, Omit<ValuesRequest, "from"> {
  readonly view?: string;
  readonly transform?: TransformCall;
}

export const values: Operation<ValuesInput, void> = {
  updates: false,
  run(input, operation) {
    const leftOut = { values: "return-aggregates", aggregate: "return-values" }[input.view ?? "all"];
    const { criteria, options } = askedBy(input, operation.context, leftOut ? [leaf(leftOut, false)] : []);
    const response = valuesOf(input, criteria, options);
    const content = contentIn(input.format, {
      xml: () => valuesAsTag(response),
      json: () => valuesAsJson(response),
    });
    answer(content, operation, input.transform);
  },
};

/** The names of the options' values and tuples. */
export const valuesNames: Operation<QueryInput, string[]> = {
  updates: false,
  run: (input, { context }) =>
    askedBy(input, context)
      .options.tag.all("values", "tuples")
      .map((tag) => tag.require("name")),
};

export const suggestions: Operation<QueryInput & SuggestRequest, void> = {
  updates: false,
  run(input, operation) {
    const { criteria, options } = askedBy(input, operation.context);
    const found = suggest(input, criteria, options);
    answer(
      contentIn(input.format, { xml: () => suggestionsAsTag(found), json: () => ({ suggestions: found }) }),
      operation,
    );
  },
};
