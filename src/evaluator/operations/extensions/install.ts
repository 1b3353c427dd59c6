// These run in the modules database. Their routes have checked the privilege, so permissions do not apply.
import { distinctPermissions, type Metadata, NO_METADATA, permission } from "../../../database/metadata.ts";
import { OWNER } from "../../../database/security/principal.ts";
import type { Format } from "../../../formats/mimetypes.ts";
import { urisMatching } from "../../../functions/database-access.ts";
import { inDirectories } from "../../../index/scopes.ts";
import { CoppiceError } from "../../../model/errors.ts";
import { SandboxScript } from "../../../sandbox/script.ts";
import { parseModules } from "../../../xquery/syntax/modules.ts";
import { type Body, wholeBody } from "../documents/body.ts";
import { parseContent, represent, storedContent } from "../documents/content.ts";
import { permissionsOf } from "../documents/metadata-fields.ts";
import { answerWith, existing } from "../documents/read.ts";
import type { Pairs } from "../documents/settings.ts";
import type { Operation, OperationContext } from "../operation.ts";
import { findExtension, type Installed } from "./extension.ts";
import {
  directoryOfKind,
  type ExtensionName,
  namespaceOfExtension,
  pathOf,
  type SourceKind,
  uriIn,
} from "./library.ts";

const MODULE_METADATA: Metadata = {
  ...NO_METADATA,
  permissions: [
    permission("rest-admin", "read"),
    permission("rest-admin", "update"),
    permission("rest-extension-user", "execute"),
  ],
};

/** The key of the metadata value in which an extension's source keeps the parameters that it was installed with. */
const DESCRIPTION = "rest-description";

export interface ListedExtension {
  readonly name: string;
  readonly format: SourceKind["format"];
  readonly description: Pairs;
}

function asOwner<Input, Result>(
  updates: boolean,
  run: Operation<Input, Result>["run"],
): Operation<Input, Result> {
  return {
    updates,
    run: (input, operation) => operation.context.services.runAs(OWNER, () => run(input, operation)),
  };
}

/** Tells whether it is new. */
export const writeAsset = asOwner(
  true,
  (
    { uri, body, format, permissions }: { uri: string; body: Body; format?: Format; permissions: Pairs },
    { transaction },
  ) => {
    const { configuration } = transaction;
    const { node } = parseContent(wholeBody(body), { uri, format }, configuration);
    const all = distinctPermissions([
      ...MODULE_METADATA.permissions,
      ...permissionsOf(permissions, configuration),
    ]);
    transaction.insert(uri, node, { ...NO_METADATA, permissions: all });
    return transaction.find(uri) === undefined;
  },
);

export const readAsset = asOwner(false, (uri: string, operation) => {
  operation.response.status = 200;
  answerWith(
    represent(storedContent(existing(uri, operation), operation.transaction.configuration)),
    operation.response,
  );
});

export const listAssets = asOwner(false, (directory: string, { context }) =>
  urisMatching(context, inDirectories([directory], "infinity")).sort(),
);

/** A URI that ends in a slash stands for all that is below it. */
export const removeAssets = asOwner(true, (uri: string, { transaction }) => {
  if (uri.endsWith("/")) transaction.deleteAll(inDirectories([uri], "infinity"));
  else if (transaction.find(uri)) transaction.delete(uri);
});

export const installExtension = asOwner(
  true,
  (input: ExtensionName & { source: SourceKind; body: Body; description: Pairs }, operation) => {
    const { transaction } = operation;
    const uri = uriIn(input.library, pathOf(input, input.source));
    const { node } = parseContent(wholeBody(input.body), { uri }, transaction.configuration);
    checkSource(input, input.source, uri, node.stringValue());
    const old = installed(input, operation)?.stored;
    if (old && old.uri !== uri) transaction.delete(old.uri);
    transaction.insert(uri, node, {
      ...MODULE_METADATA,
      values: [[DESCRIPTION, JSON.stringify(input.description)]],
    });
  },
);

export const readExtension = asOwner(false, (name: ExtensionName, operation) => {
  const found = installed(name, operation);
  if (!found)
    throw new CoppiceError("RESTAPI-NODOCUMENT", `There is no ${name.kind} ${JSON.stringify(name.name)}`);
  operation.response.status = 200;
  answerWith(represent({ node: found.stored.node(), type: found.source.types[0] }), operation.response);
});

export const listExtensions = asOwner(
  false,
  ({ library, kind }: Omit<ExtensionName, "name">, operation): ListedExtension[] => {
    const directory = uriIn(library, directoryOfKind(kind));
    const uris = urisMatching(operation.context, inDirectories([directory], "infinity"));
    const names = new Set(uris.map((uri) => uri.slice(directory.length).split("/")[0]));
    return [...names].sort().flatMap((name) => {
      const found = installed({ library, kind, name }, operation);
      if (!found) return [];
      const description = new Map(found.stored.metadata.values).get(DESCRIPTION) ?? "[]";
      return [{ name, format: found.source.format, description: JSON.parse(description) as Pairs }];
    });
  },
);

function installed(name: ExtensionName, { transaction }: OperationContext): Installed | undefined {
  return findExtension(name, (uri) => transaction.find(uri));
}

/** Only its syntax, since what it imports may be installed later. */
function checkSource(name: ExtensionName, { extension }: SourceKind, uri: string, text: string): void {
  try {
    if (extension === "sjs") new SandboxScript({ uri, text }, `(function () {\n${text}\n})`, 1);
    const namespace = namespaceOfExtension(name);
    if (extension === "xqy" && parseModules(text, { uri })[0].namespace !== namespace)
      throw new CoppiceError("XDMP-IMPORTMOD", `It must be a library module in the namespace ${namespace}`);
  } catch (error) {
    if (!(error instanceof CoppiceError)) throw error;
    const message = `The ${name.kind} ${name.name} is not valid. ${error.markLogicCode}: ${error.message}`;
    throw new CoppiceError("RESTAPI-INVALIDCONTENT", message, { location: error.location });
  }
}
