import { type Edit, requireEditor } from "../../database/config/edits.ts";
import { only, type Properties } from "../../database/config/property.ts";
import type { ResourceKind } from "../../database/config/resource.ts";
import { findResource, idOf, nameOf, noSuchResource } from "../../database/config/resources.ts";
import type { Call } from "../call.ts";

/** What MarkLogic calls the modules database of a module in a file. */
export const FILE_SYSTEM = "filesystem";

/** Commits the edits together, as the user. */
export async function commitEdits(call: Call, edits: readonly Edit[]): Promise<void> {
  requireEditor(call.user, edits);
  // This database is always there.
  await call.operate("editConfiguration", edits, { database: "Documents" });
}

export function editOf(action: Edit["action"], kind: ResourceKind, properties: Properties): Edit {
  return { action, kind: kind.name, properties };
}

export function keyOf(kind: ResourceKind, resource: Properties): Properties {
  return only(resource, (key) => kind.identity.includes(key));
}

/** The resource that the path names, by its id, or by its name and the parameters that complete its identity. */
export function addressed(call: Call, kind: ResourceKind): Properties {
  const name = call.segments.name as string;
  const [first, ...others] = kind.identity;
  const given = others.map((key): [string, unknown] => [key, call.parameter(key)]);
  const named = findResource(call.configuration, kind, normalized({ ...Object.fromEntries(given), [first]: name }));
  const found = named ?? kind.all(call.configuration).find((resource) => idOf(kind, resource) === name);
  if (found) return found;
  throw noSuchResource(kind, name);
}

export function pathOf(kind: ResourceKind, resource?: Properties): string {
  const list = `/manage/v2/${kind.name}s`;
  if (!resource) return list;
  return `${list}/${kind.identity.length > 1 ? idOf(kind, resource) : encodeURIComponent(nameOf(kind, resource))}`;
}

/** Clients have several ways to say that modules are files. */
export function normalized(properties: Properties): Properties {
  const isFiles = (key: string, value: unknown): boolean =>
    /^(modules-database|task-modules)$/.test(key) && [FILE_SYSTEM, "file-system", "0", 0].includes(value as string);
  return Object.fromEntries(Object.entries(properties).map(([key, value]) => [key, isFiles(key, value) ? "" : value]));
}
