import { SERVERS } from "../../database/config/app-server.ts";
import type { Edit } from "../../database/config/edits.ts";
import { only, type Properties } from "../../database/config/property.ts";
import type { ResourceKind } from "../../database/config/resource.ts";
import { findResource, idOf, nameOf, noSuchResource } from "../../database/config/resources.ts";
import type { Call } from "../call.ts";
import { HttpError } from "../errors.ts";

/** What MarkLogic calls the modules database of a module in a file. */
export const FILE_SYSTEM = "filesystem";

/** Commits the edits together, as the user, and waits until the servers among them listen. */
export async function commitEdits(call: Call, edits: readonly Edit[]): Promise<void> {
  // This database is always there.
  await call.operate("editConfiguration", edits, { database: "Documents" });
  for (const { action, properties } of edits.filter(({ kind }) => kind === SERVERS.name)) {
    const name = action === "delete" ? undefined : nameOf(SERVERS, properties);
    await call.shared.ports.follow(name).catch((error: Error) => {
      throw new HttpError(
        409,
        "MANAGE-PORTINUSE",
        `The server ${name} is saved, but is not listening. ${error.message}`,
      );
    });
  }
}

export function editOf(action: Edit["action"], kind: ResourceKind, properties: Properties): Edit {
  return { action, kind: kind.name, properties };
}

export function keyOf(kind: ResourceKind, resource: Properties): Properties {
  return only(resource, (key) => kind.identity.includes(key));
}

/** The resource that the path names, by its id, or by its name and the parameters that complete its identity. */
export function addressed(call: Call, kind: ResourceKind): Properties {
  const [first, ...others] = kind.identity;
  const { name: head = call.parameter(first) ?? "", subtype } = call.segments;
  const name = subtype === undefined ? head : `${head}/${subtype}`;
  const given = others.map((key): [string, unknown] => [key, call.parameter(key)]);
  const named = findResource(
    call.configuration,
    kind,
    normalized({ ...Object.fromEntries(given), [first]: name }),
  );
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
    /^(modules-database|task-modules|module-db)$/.test(key) &&
    [FILE_SYSTEM, "file-system", "0", 0].includes(value as string);
  return Object.fromEntries(
    Object.entries(properties).map(([key, value]) => [key, isFiles(key, value) ? "" : value]),
  );
}
