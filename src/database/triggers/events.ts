// Which triggers a change of a document fires.
import { serializeNode } from "../../formats/serialize/node.ts";
import { nameId } from "../../model/nodes/names.ts";
import type { Metadata } from "../metadata.ts";
import { propertyElements } from "../properties.ts";
import type { Trigger } from "./trigger.ts";

/** What one statement does to a document. */
export interface DocumentChange {
  readonly uri: string;
  /** Absent where there is no document. */
  readonly before: Metadata | undefined;
  readonly after: Metadata | undefined;
  readonly isOnlyProperties: boolean;
}

export function fires({ scope, content }: Trigger, change: DocumentChange): boolean {
  return isInScope(scope, change) && isOfContent(content, change);
}

function isInScope(scope: Trigger["scope"], { uri, before, after }: DocumentChange): boolean {
  if (scope.kind === "document-scope") return uri === scope.uri;
  if (scope.kind === "collection-scope") return (after ?? before)?.collections.includes(scope.uri) ?? false;
  return uri.startsWith(scope.uri) && (scope.depth === "infinity" || !uri.includes("/", scope.uri.length));
}

function isOfContent({ updateKind, property }: Trigger["content"], change: DocumentChange): boolean {
  const { before, after, isOnlyProperties } = change;
  if (updateKind)
    return updateKind === (!before ? "create" : !after ? "delete" : !isOnlyProperties && "modify");
  if (!after || before?.properties === after.properties) return false;
  if (!property) return true;
  const name = nameId(property.namespace, property.local);
  const [old, current] = [before, after].map((metadata) =>
    propertyElements(metadata?.properties)
      .flatMap((each) => (each.name === name ? serializeNode(each) : []))
      .join(""),
  );
  return old !== current;
}
