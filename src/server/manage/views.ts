// The lists of resources, and the views of one.
import { GROUP } from "../../database/config/app-server.ts";
import { DATABASES } from "../../database/config/database.ts";
import { FORESTS } from "../../database/config/forest.ts";
import { HOSTS } from "../../database/config/group.ts";
import { only, type Properties } from "../../database/config/property.ts";
import type { ResourceKind } from "../../database/config/resource.ts";
import { idOf, nameOf } from "../../database/config/resources.ts";
import type { Call } from "../call.ts";
import type { Reply } from "../route.ts";
import { FILE_SYSTEM, pathOf } from "./editing.ts";
import { MANAGE_NAMESPACE, measure, viewReply } from "./messages.ts";
import { STATUS_VIEWS, type View } from "./status-views.ts";

type Of<Result> = Readonly<Partial<Record<string, (resource: Properties) => Result>>>;

/** What an item of a list has besides its name and id. */
const LISTED: Of<Properties> = {
  server: (server) => ({
    groupnameref: GROUP,
    kindref: server["server-type"],
    "content-db": server["content-database"],
  }),
  "task-server": () => ({ groupnameref: GROUP }),
  host: () => ({ groupnameref: GROUP, roleref: "bootstrap" }),
  task: (task) => only(task, (key) => /^task-(path|database|enabled)$/.test(key)),
  privilege: ({ kind, action }) => ({ kind, action }),
  amp: (amp) => ({
    namespace: amp.namespace,
    "document-uri": amp["document-uri"],
    "modules-database": amp["modules-database"] === "" ? FILE_SYSTEM : amp["modules-database"],
  }),
};

const RELATED: Of<[kind: ResourceKind, names: readonly unknown[] | "all"][]> = {
  database: (database) => [[FORESTS, database.forest as string[]]],
  forest: (forest) => [
    [DATABASES, [forest.database]],
    [HOSTS, "all"],
  ],
  server: (server) => [[DATABASES, [server["content-database"], server["modules-database"]]]],
  group: () => [[HOSTS, "all"]],
  host: () => [[FORESTS, "all"]],
};

export function listReply(call: Call, kind: ResourceKind): Reply {
  call.choice("view", ["default"]);
  const items = kind
    .all(call.configuration)
    .map((resource) => ({ ...reference(kind, resource), ...LISTED[kind.name]?.(resource) }));
  return viewReply(
    call,
    `${kind.name === "task" ? "tasks" : kind.name}-default-list`,
    namespaceOf(kind),
    listOf(items),
  );
}

export function listOf(items: readonly Properties[]): Properties {
  return { "list-items": { "list-count": measure(items.length), "list-item": items } };
}

export async function resourceReply(call: Call, kind: ResourceKind, resource: Properties): Promise<Reply> {
  const views: Readonly<Record<string, View>> = {
    default: () => ({ relations: relationsOf(call, kind, resource) }),
    config: () => ({ "config-properties": resource }),
    ...STATUS_VIEWS[kind.name],
  };
  const view = call.choice("view", Object.keys(views)) ?? "default";
  const content = await views[view](call, resource);
  const head = { id: idOf(kind, resource), name: nameOf(kind, resource) };
  return viewReply(call, `${kind.name}-${view}`, namespaceOf(kind), { ...head, ...content });
}

function relationsOf(call: Call, kind: ResourceKind, resource: Properties): Properties {
  const groups = (RELATED[kind.name]?.(resource) ?? []).map(([other, names]) => {
    const related = other
      .all(call.configuration)
      .filter((each) => names === "all" || names.includes(nameOf(other, each)));
    return {
      typeref: `${other.name}s`,
      "relation-count": measure(related.length),
      relation: related.map((each) => reference(other, each)),
    };
  });
  return { "relation-group": groups };
}

function reference(kind: ResourceKind, resource: Properties): Properties {
  return { uriref: pathOf(kind, resource), idref: idOf(kind, resource), nameref: nameOf(kind, resource) };
}

function namespaceOf({ name, isSecurity }: ResourceKind): string {
  if (isSecurity) return `${MANAGE_NAMESPACE}/security`;
  return `${MANAGE_NAMESPACE}/${name === "task-server" ? name : `${name}s`}`;
}
