import type { Metadata } from "../../database/metadata.ts";
import { defaultMetadata } from "../../database/security/defaults.ts";
import type { Transaction } from "../../database/transaction.ts";
import { parameterOf } from "../../formats/media-types.ts";
import { mimetypeOf } from "../../formats/mimetypes.ts";
import { parseDocument } from "../../formats/parse.ts";
import { formatOption } from "../../functions/xdmp/content.ts";
import { withDefaults } from "../../functions/xdmp/unquote-defaults.ts";
import { CoppiceError } from "../../model/errors.ts";
import type { XNode } from "../../model/nodes/node.ts";
import type { PortableVariables } from "../../model/portable.ts";
import type { Defaults } from "../../xquery/runnable.ts";
import { fromPortableVariables } from "../portable/portable.ts";
import { type Body, wholeBody } from "./documents/body.ts";
import { invalidMetadata, metadataOf } from "./documents/metadata-fields.ts";
import { asksRepair } from "./documents/store.ts";
import type { Operation } from "./operation.ts";

const CAPABILITIES = new Map(
  Object.entries({ R: "read", I: "insert", U: "update", E: "execute", O: "node-update" }),
);

export interface ContentInsert {
  readonly body: Body;
  /** The request's query. */
  readonly parameters: [string, string][];
}

export const insertContent: Operation<ContentInsert, void> = {
  updates: true,
  run({ body, parameters }, { transaction }) {
    const query = new URLSearchParams(parameters);
    const uri = query.get("uri");
    if (!uri) throw new CoppiceError("REST-REQUIREDPARAM", "An insert must have the parameter uri");
    transaction.insert(
      uri,
      contentOf(body, uri, new Map(parameters), transaction),
      metadataIn(query, transaction),
    );
  },
};

/** XCC calls every body text/xml. */
function contentOf(
  body: Body,
  uri: string,
  options: Map<string, string>,
  { configuration }: Transaction,
): XNode {
  const format = formatOption(options) ?? mimetypeOf(uri, configuration.server.mimetype).format;
  const [encoding, repair] = [parameterOf(body.type, "charset"), asksRepair(options.get("repair"))];
  const document = parseDocument(wholeBody(body).bytes, format, { uri, encoding, repair });
  return format === "xml"
    ? withDefaults(document, options.get("defaultns") ?? "", options.get("lang"))
    : document;
}

function metadataIn(query: URLSearchParams, transaction: Transaction): Metadata {
  const values = query.getAll("metaval");
  const fields = {
    collections: query.getAll("coll"),
    permissions: query.getAll("perm").map(permissionIn),
    quality: query.get("quality") ?? undefined,
    values: query.getAll("metakey").map((key, index): [string, string] => [key, values[index] ?? ""]),
  };
  const [given, defaults] = [metadataOf(fields, transaction.configuration), defaultMetadata(transaction)];
  return {
    ...given,
    collections: (query.has("coll") || query.has("nocolls") ? given : defaults).collections,
    permissions: (query.has("perm") || query.has("noperms") ? given : defaults).permissions,
  };
}

function permissionIn(text: string): [role: string, capability: string] {
  const capability = CAPABILITIES.get(text[0]);
  if (capability) return [text.slice(1), capability];
  throw invalidMetadata(`A permission starts with R, I, U, E or O, unlike ${JSON.stringify(text)}`);
}

interface ModuleSpawn extends Defaults {
  readonly path: string;
  readonly variables: PortableVariables;
}

export const spawnModule: Operation<ModuleSpawn, void> = {
  updates: false,
  run({ path, variables, ...defaults }, { context }) {
    const invocation = { target: { path }, caller: undefined, variables: fromPortableVariables(variables) };
    context.services.spawn({ ...invocation, options: { defaults, run: {} } }, { priority: "normal" });
  },
};
