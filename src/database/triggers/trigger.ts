// A trigger, as its document in a triggers database describes it.
import { inDirectories } from "../../index/scopes.ts";
import { CoppiceError } from "../../model/errors.ts";
import { localOf, nameId } from "../../model/nodes/names.ts";
import type { XNode } from "../../model/nodes/node.ts";

export const TRIGGERS_NAMESPACE = "http://marklogic.com/xdmp/triggers";
export const TRIGGERS_DIRECTORY = `${TRIGGERS_NAMESPACE}/`;

export const EVERY_TRIGGER = inDirectories([TRIGGERS_DIRECTORY], "1");

const SCOPES = ["document-scope", "collection-scope", "directory-scope"] as const;
const CONTENTS = [
  "document-content",
  "any-property-content",
  "any-custom-property-content",
  "property-content",
] as const;

export interface Trigger {
  readonly id: string;
  readonly name: string;
  readonly description: string;
  readonly scope: { readonly kind: (typeof SCOPES)[number]; readonly uri: string; readonly depth?: string };
  readonly content: {
    readonly kind: (typeof CONTENTS)[number];
    readonly updateKind?: string;
    readonly property?: { readonly namespace: string; readonly local: string };
  };
  readonly when: "pre-commit" | "post-commit";
  /** The database is an id. */
  readonly module: { readonly database: string; readonly root: string; readonly path: string };
  readonly enabled: boolean;
  readonly recursive: boolean;
  readonly priority: "normal" | "higher";
}

/** Throws unless the document is a trigger. */
export function readTrigger(document: XNode): Trigger {
  const trigger = child(document, "trigger");
  const event = child(trigger, "data-event");
  const module = child(trigger, "module");
  return {
    id: text(trigger, "trigger-id"),
    name: text(trigger, "trigger-name"),
    description: text(trigger, "description"),
    scope: readScope(child(event, ...SCOPES)),
    content: readContent(child(event, ...CONTENTS)),
    when: choice(event, "when", ["pre-commit", "post-commit"]),
    module: { database: text(module, "database"), root: text(module, "root"), path: text(module, "path") },
    enabled: choice(trigger, "enabled", ["true", "false"]) === "true",
    recursive: choice(trigger, "recursive", ["true", "false"]) === "true",
    priority: choice(trigger, "task-priority", ["normal", "higher"]),
  };
}

function readScope(scope: XNode): Trigger["scope"] {
  const kind = localOf(scope.name) as Trigger["scope"]["kind"];
  const uri = text(scope, "uri");
  if (kind !== "directory-scope") return { kind, uri };
  if (!uri.endsWith("/")) throw invalid(`a directory that ends in a slash, not ${JSON.stringify(uri)}`);
  return { kind, uri, depth: choice(scope, "depth", ["1", "infinity"]) };
}

function readContent(content: XNode): Trigger["content"] {
  const kind = localOf(content.name) as Trigger["content"]["kind"];
  if (kind === "document-content")
    return { kind, updateKind: choice(content, "update-kind", ["create", "modify", "delete"]) };
  if (kind !== "property-content") return { kind };
  const name = child(content, "property-name");
  return { kind, property: { namespace: text(name, "namespace-uri"), local: text(name, "localname") } };
}

function child(parent: XNode, ...anyOf: string[]): XNode {
  const names = anyOf.map((local) => nameId(TRIGGERS_NAMESPACE, local));
  const found = parent.children().find(({ name }) => names.includes(name));
  if (found) return found;
  throw invalid(`the element ${anyOf.join(" or ")}`);
}

function text(parent: XNode, local: string): string {
  return child(parent, local).stringValue();
}

function choice<const Value extends string>(parent: XNode, local: string, values: readonly Value[]): Value {
  const given = text(parent, local).trim();
  const value = values.find((each) => each === given);
  if (value !== undefined) return value;
  throw invalid(`${values.join(" or ")} as its ${local}, not ${JSON.stringify(given)}`);
}

function invalid(what: string): CoppiceError {
  return new CoppiceError("TRGR-INVALIDTRIGGER", `A trigger needs ${what}`);
}
