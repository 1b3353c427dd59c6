// These run in the modules database. Their routes have checked the privilege, so permissions do not apply.
import { NO_METADATA, permission } from "../../../database/metadata.ts";
import { OWNER } from "../../../database/security/principal.ts";
import { optionErrors } from "../../../functions/search-api/check-options.ts";
import { overridden } from "../../../functions/search-api/options.ts";
import { Tag } from "../../../functions/search-api/tag.ts";
import { type Json, tagToJson } from "../../../functions/search-api/tag-json.ts";
import { CoppiceError } from "../../../model/errors.ts";
import type { Operation } from "../operation.ts";
import { answer, contentIn, type Forms, readBodies, storedOptions } from "./request.ts";
import { type Markup, type OptionsPlace, optionsUri, type QueryInput } from "./settings.ts";

const METADATA = {
  ...NO_METADATA,
  permissions: [permission("rest-reader", "read"), permission("rest-admin", "update")],
};

interface Named extends OptionsPlace {
  readonly name: string;
  /** If given, only the options of this name are meant. */
  readonly child?: string;
}

interface Change extends Named {
  /** Absent to remove the child. */
  readonly body?: Markup;
  readonly appends: boolean;
  readonly validates: boolean;
}

function formsOf(options: Tag): Forms {
  return { xml: () => options, json: (): Json => ({ options: tagToJson(options) ?? {} }) };
}

function missing(what: string): CoppiceError {
  return new CoppiceError("RESTAPI-NODOCUMENT", `There are no ${what}`);
}

export const readOptions: Operation<Named & Pick<QueryInput, "format">, void> = {
  updates: false,
  run({ name, child, format, ...place }, operation) {
    const stored =
      storedOptions(place, name, operation.context) ?? (name === "default" ? new Tag("options") : undefined);
    if (!stored) throw missing(`options named ${JSON.stringify(name)}`);
    if (child !== undefined && !stored.first(child))
      throw missing(`${child} options in ${JSON.stringify(name)}`);
    answer(
      contentIn(format, formsOf(child === undefined ? stored : stored.with(stored.all(child)))),
      operation,
    );
  },
};

/** Tells whether what it stored is new. */
export const changeOptions: Operation<Change, boolean> = {
  updates: true,
  run({ name, child, body, appends, validates, ...place }, { context, transaction }) {
    const uri = optionsUri(place, name);
    const given = body === undefined ? new Tag("options") : readBodies([body], context).options.at(0);
    if (!given || (child !== undefined && given.tags.length !== given.all(child).length)) {
      throw new CoppiceError(
        "RESTAPI-INVALIDCONTENT",
        `The body must be {"options": {…}} or the element search:options${child ? `, with only ${child}` : ""}`,
      );
    }
    // Read through the transaction, so that two appends at once conflict.
    const exists = context.services.runAs(OWNER, () => transaction.find(uri) !== undefined);
    const old = storedOptions(place, name, context) ?? new Tag("options");
    const kept = appends
      ? old
      : old.with(old.tags.filter((tag) => child !== undefined && tag.name !== child));
    const options = overridden(kept, given);
    const errors = validates ? optionErrors(context, options, false) : [];
    if (errors.length > 0) {
      throw new CoppiceError(
        "RESTAPI-INVALIDCONTENT",
        `The options are not valid. ${errors.map(({ message }) => message).join(". ")}`,
      );
    }
    if (exists || body !== undefined) {
      context.services.runAs(OWNER, () =>
        transaction.insert(uri, contentIn("xml", formsOf(options)).node, METADATA),
      );
    }
    return child === undefined ? !exists : !old.first(child);
  },
};
