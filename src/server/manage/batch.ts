// MarkLogic's Configuration Management API, by which ml-gradle saves many resources at once. It is JSON only.
import { parseProperties } from "../../database/config/apply.ts";
import { type Edit, requireSecurityRole } from "../../database/config/edits.ts";
import {
  anyOf,
  isObject,
  list,
  oneOf,
  type Properties,
  type Property,
  configurationError,
  record,
} from "../../database/config/property.ts";
import { kindNamed } from "../../database/config/resources.ts";
import type { Call } from "../call.ts";
import { json, type Reply, type Route } from "../route.ts";
import { commitEdits, normalized } from "./editing.ts";

const PATH = "/manage/v3";

/** In the order in which they are saved. */
const KINDS = ["privilege", "role", "user", "amp", "group", "database", "forest", "server"];

const RESOURCE: Property<Properties> = {
  read(given, place) {
    if (isObject(given)) return normalized(given);
    throw configurationError(`${place} must be an object`);
  },
};

const BATCH = record(
  { config: list(record(Object.fromEntries(KINDS.map((kind) => [kind, list(RESOURCE)])))) },
  anyOf("name desc user group host platform ts version"),
);

export const batchRoutes: readonly Route[] = [
  {
    method: "GET",
    path: PATH,
    privilege: "manage",
    parameters: ["format", "resource-type"],
    doc: "Returns the properties of every resource of one kind.",
    handle(call: Call): Reply {
      const kind = kindNamed(oneOf(KINDS).read(call.parameter("resource-type"), "resource-type"));
      if (kind.isSecurity) call.user.requireRole("security");
      return json({ config: [{ [kind.name]: kind.all(call.configuration) }] });
    },
  },
  {
    method: "POST",
    path: PATH,
    privilege: "manage-admin",
    parameters: ["format"],
    doc: 'Creates or changes the resources in {"config": [{KIND: [...]}]}, all or none.',
    async handle(call: Call): Promise<Reply> {
      const { config } = BATCH.read(parseProperties(await call.text(), "the request's body"), "body");
      const edits = config.flatMap(editsOf);
      requireSecurityRole(call.user, edits);
      if (edits.length > 0) await commitEdits(call, edits);
      return {};
    },
  },
];

function editsOf(resources: Readonly<Record<string, readonly Properties[]>>): Edit[] {
  const saving = (kind: string, all: readonly Properties[]): Edit[] =>
    all.map((properties) => ({ action: "save", kind, properties }));
  // Roles are named first, since privileges and other roles can refer to them.
  const names = resources.role.map((role) => ({ "role-name": role["role-name"] }));
  return [...saving("role", names), ...KINDS.flatMap((kind) => saving(kind, resources[kind]))];
}
