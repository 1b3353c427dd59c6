// The endpoints that every kind of resource has.
import { GROUP, SERVERS } from "../../database/config/app-server.ts";
import { DATABASES } from "../../database/config/database.ts";
import type { Edit } from "../../database/config/edits.ts";
import { FORESTS } from "../../database/config/forest.ts";
import { GROUPS } from "../../database/config/group.ts";
import { configurationError, type Properties } from "../../database/config/property.ts";
import type { ResourceKind } from "../../database/config/resource.ts";
import { identityOf, idOf, noSuchResource } from "../../database/config/resources.ts";
import { TASK_SERVER, TASK_SERVERS } from "../../database/config/task-server.ts";
import type { Call } from "../call.ts";
import type { Reply, Route } from "../route.ts";
import { addressed, commitEdits, editOf, keyOf, normalized, pathOf } from "./editing.ts";
import { propertiesReply, readPayload } from "./messages.ts";
import { listReply, resourceReply } from "./views.ts";

type Handler = (call: Call, kind: ResourceKind) => Reply | Promise<Reply>;

/** What MarkLogic takes to say how much of a database or a forest goes. */
const DELETE_PARAMETERS: Readonly<Partial<Record<string, readonly string[]>>> = {
  database: ["forest-delete"],
  forest: ["level", "replicas"],
};

export function resourceRoutes(kind: ResourceKind): Route[] {
  const { name } = kind;
  const row = (
    method: Route["method"],
    below: string,
    doc: string,
    handler: Handler,
    more: readonly string[] = [],
  ): Route => ({
    method,
    path: pathOf(kind) + below,
    privilege: method === "GET" ? "manage" : "manage-admin",
    parameters: ["format", "group-id", ...kind.identity.slice(1), ...more],
    doc,
    handle: (call) => (checkCall(call, kind), handler(call, kind)),
  });
  const ofOne = (item: string, naming: readonly string[] = []): Route[] => [
    row("DELETE", item, `Deletes a ${name}.`, remove, [...naming, ...(DELETE_PARAMETERS[name] ?? [])]),
    row("GET", `${item}/properties`, `Returns the properties of a ${name}.`, showProperties, naming),
    row(
      "PUT",
      `${item}/properties`,
      "Sets the properties that are given. A list replaces the stored one.",
      change,
      naming,
    ),
  ];
  return [
    row("GET", "", `Lists every ${name}.`, listReply, ["view"]),
    row("POST", "", `Creates a ${name}.`, create, kind === SERVERS ? ["server-type"] : []),
    row("GET", "/:name", `Describes a ${name}, or with view=status tells how it is doing.`, describe, [
      "view",
    ]),
    ...ofOne("/:name"),
    // Names that have slashes are written in other ways too.
    ...(name === "mimetype" ? ofOne("/:name/:subtype") : []),
    ...(name === "protected-collection" ? ofOne("", ["collection"]) : []),
  ];
}

function checkCall(call: Call, kind: ResourceKind): void {
  if (kind.isSecurity) call.user.requireRole("security");
  const group = call.parameter("group-id") ?? GROUP;
  if (group !== GROUP && group !== idOf(GROUPS, { "group-name": GROUP })) throw noSuchResource(GROUPS, group);
}

async function create(call: Call, kind: ResourceKind): Promise<Reply> {
  const type = call.parameter("server-type");
  const given = normalized({
    ...(type && { "server-type": type }),
    ...(await readPayload(call, kind)),
  });
  await commitEdits(call, [editOf("create", kind, given)]);
  // A scheduled task gets its name only now.
  const created = kind.identity[0] in given ? given : kind.all(await call.session.configuration()).at(-1);
  return { status: 201, headers: { Location: pathOf(kind, created) } };
}

function describe(call: Call, kind: ResourceKind): Promise<Reply> {
  const name = call.segments.name;
  const isTaskServer = kind === SERVERS && (name === TASK_SERVER || name === idOf(TASK_SERVERS, {}));
  return resourceReply(
    call,
    kind,
    isTaskServer ? { "server-name": TASK_SERVER, "server-type": "task" } : addressed(call, kind),
  );
}

function showProperties(call: Call, kind: ResourceKind): Reply {
  return propertiesReply(call, `${kind.name}-properties`, addressed(call, kind));
}

async function change(call: Call, kind: ResourceKind): Promise<Reply> {
  const key = keyOf(kind, addressed(call, kind));
  const given = { ...key, ...normalized(await readPayload(call, kind)) };
  if (identityOf(kind, given) !== identityOf(kind, key))
    throw configurationError(`The ${kind.identity.join(", ")} of a ${kind.name} cannot be changed`);
  await commitEdits(call, [editOf("change", kind, given)]);
  return {};
}

async function remove(call: Call, kind: ResourceKind): Promise<Reply> {
  const resource = addressed(call, kind);
  const edits = kind === DATABASES && call.query.has("forest-delete") ? forestDeletions(resource) : [];
  await commitEdits(call, [...edits, editOf("delete", kind, keyOf(kind, resource))]);
  return {};
}

export function forestDeletions(database: Properties): Edit[] {
  return (database.forest as string[]).map((name) => editOf("delete", FORESTS, { "forest-name": name }));
}
