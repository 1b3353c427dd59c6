// What transforms and resources share: how they are found, and the arguments that they get.
import { mayAccess } from "../../../database/security/access.ts";
import { OWNER } from "../../../database/security/principal.ts";
import type { StoredDocument } from "../../../database/stored-block.ts";
import { toJsonDocument } from "../../../formats/json/from-items.ts";
import { mediaTypeOf } from "../../../formats/media-types.ts";
import { checkedHeader } from "../../../functions/http/headers.ts";
import { stringOf } from "../../../model/atomize.ts";
import { CoppiceError } from "../../../model/errors.ts";
import { isNode, type Item, type Sequence } from "../../../model/item.ts";
import { JsonArray, membersOf, MutableMap } from "../../../model/marklogic-values.ts";
import { camelCase } from "../../../model/name-case.ts";
import type { XNode } from "../../../model/nodes/node.ts";
import type { CallContext } from "../../../xquery/context.ts";
import type { Pairs } from "../documents/settings.ts";
import { callLibrary } from "./call-library.ts";
import {
  type ExtensionName,
  type Library,
  namespaceOfExtension,
  pathOf,
  SOURCE_KINDS,
  type SourceKind,
  uriIn,
} from "./library.ts";

export interface Installed {
  readonly source: SourceKind;
  readonly stored: StoredDocument;
}

export function findExtension(
  name: ExtensionName,
  find: (uri: string) => StoredDocument | undefined,
): Installed | undefined {
  for (const source of SOURCE_KINDS) {
    const stored = find(uriIn(name.library, pathOf(name, source)));
    if (stored) return { source, stored };
  }
  return undefined;
}

export function executableModule(
  { services }: CallContext,
  { database }: Library,
  uri: string,
): StoredDocument | undefined {
  const stored = services.runAs(OWNER, () => services.surroundings.snapshot(database).find(uri));
  return stored && mayAccess(services.principal, stored.metadata, "execute") ? stored : undefined;
}

/** One call of an installed extension. */
export class ExtensionCall {
  readonly installed: Installed;
  /** Its first argument, through which it also answers. */
  readonly settings = new MutableMap();
  readonly parameters = new MutableMap();
  private readonly name: ExtensionName;
  private readonly context: CallContext;

  constructor(name: ExtensionName, parameters: Pairs, accept: string | undefined, context: CallContext) {
    const installed = findExtension(name, (uri) => executableModule(context, name.library, uri));
    if (!installed)
      throw new CoppiceError("RESTAPI-INVALIDREQ", `There is no ${name.kind} ${JSON.stringify(name.name)}`);
    this.installed = installed;
    this.name = name;
    this.context = context;
    for (const key of new Set(parameters.map(([each]) => each))) {
      const values = parameters.flatMap(([each, value]) => (each === key ? [value] : []));
      this.parameters.put(key, values.length > 1 ? this.list(values) : values);
    }
    this.setList("accept-types", accept?.split(",").map(mediaTypeOf) ?? []);
  }

  get isScript(): boolean {
    return this.installed.source.format === "javascript";
  }

  set(key: string, value: string | undefined): void {
    if (value !== undefined) this.settings.put(this.spelled(key), [value]);
  }

  setList(key: string, values: readonly string[]): void {
    this.settings.put(this.spelled(key), this.list(values));
  }

  items(key: string): Sequence {
    const items = this.settings.entries.get(this.spelled(key)) ?? [];
    return items.flatMap(membersOf);
  }

  texts(key: string): string[] {
    return this.items(key).map(stringOf);
  }

  /** Media types, which are fit for a header. */
  types(key: string): string[] {
    return this.texts(key).map((type) => checkedHeader("Content-Type", type)[1]);
  }

  call(functionName: string, ...rest: Sequence[]): XNode[] {
    const { name, installed } = this;
    const callee = {
      ...name.library,
      path: pathOf(name, installed.source),
      namespace: namespaceOfExtension(name),
      name: functionName,
    };
    return callLibrary(this.context, callee, [[this.settings], [this.parameters], ...rest]).map(asNode);
  }

  private spelled(key: string): string {
    return this.isScript ? camelCase(key) : key;
  }

  private list(values: readonly string[]): Sequence {
    return this.isScript ? [JsonArray.of(values)] : values;
  }
}

/** An object or an array stands for a JSON document, and a string for a text document. */
function asNode(item: Item): XNode {
  return isNode(item) ? item : toJsonDocument([item]);
}
