import { hostname } from "node:os";
import { resourceId } from "../../database/config/configuration.ts";
import { DATABASES } from "../../database/config/database.ts";
import { FORESTS } from "../../database/config/forest.ts";
import { configurationError, oneOf } from "../../database/config/property.ts";
import { idOf, RESOURCE_KINDS } from "../../database/config/resources.ts";
import { TASK_SERVERS } from "../../database/config/task-server.ts";
import { MARKLOGIC_VERSION } from "../../functions/xdmp/environment.ts";
import type { Call } from "../call.ts";
import type { Reply, Route } from "../route.ts";
import { batchRoutes } from "./batch.ts";
import { addressed, commitEdits, editOf, keyOf } from "./editing.ts";
import { MANAGE_NAMESPACE, readPayload, viewReply } from "./messages.ts";
import { resourceRoutes } from "./resource-routes.ts";
import { restApiRoutes } from "./rest-apis.ts";
import { triggerRoutes } from "./trigger-routes.ts";
import { listOf } from "./views.ts";

/** Tools list these on their way, so they get an empty list. None can be created. */
const ABSENT_KINDS = [
  "certificate-templates",
  "certificate-authorities",
  "external-security",
  "protected-paths",
  "query-rolesets",
];

export const manageRoutes: readonly Route[] = [
  ...RESOURCE_KINDS.flatMap(resourceRoutes),
  ...restApiRoutes,
  ...triggerRoutes,
  ...batchRoutes,
  ...ABSENT_KINDS.map((kinds): Route => ({
    method: "GET",
    path: `/manage/v2/${kinds}`,
    privilege: "manage",
    parameters: ["format"],
    doc: `Returns an empty list: coppice has no ${kinds}.`,
    handle: (call) => viewReply(call, `${kinds}-default-list`, `${MANAGE_NAMESPACE}/security`, listOf([])),
  })),
  {
    method: "GET",
    path: "/manage/v2",
    privilege: "manage",
    parameters: ["format"],
    doc: "Returns the cluster's name, and the release of MarkLogic that coppice follows.",
    handle: (call) =>
      viewReply(call, "local-cluster-default", `${MANAGE_NAMESPACE}/clusters`, {
        id: String(resourceId("cluster", "")),
        name: `${hostname()}-cluster`,
        version: MARKLOGIC_VERSION,
      }),
  },
  {
    method: "POST",
    path: "/manage/v2/databases/:name",
    privilege: "manage-admin",
    parameters: ["format"],
    doc: 'With {"operation": "clear-database"}, removes every document of a database.',
    handle: clearDatabase,
  },
  {
    method: "POST",
    path: "/manage/v2/forests/:name",
    privilege: "manage-admin",
    parameters: ["format"],
    doc: "With the form state=attach&database=NAME, or state=detach, changes which database lists a forest.",
    handle: moveForest,
  },
  {
    method: "GET",
    path: "/manage/v2/requests",
    privilege: "manage-admin",
    parameters: ["format"],
    doc: "Lists the tasks that are running.",
    handle: listRequests,
  },
  {
    method: "GET",
    path: "/admin/v1/timestamp",
    privilege: "signed-in",
    isUrgent: true,
    doc: "Returns when the server started. Tools ask for it to wait for a restart, which no change here needs.",
    handle: () => ({
      headers: { "Content-Type": "text/plain" },
      body: new Date(performance.timeOrigin).toISOString(),
    }),
  },
];

async function clearDatabase(call: Call): Promise<Reply> {
  const database = keyOf(DATABASES, addressed(call, DATABASES));
  oneOf(["clear-database"]).read((await readPayload(call, { table: {} })).operation, "operation");
  await commitEdits(call, [editOf("clear", DATABASES, database)]);
  return { status: 200 };
}

async function moveForest(call: Call): Promise<Reply> {
  const forest = keyOf(FORESTS, addressed(call, FORESTS));
  const form = await call.form();
  const attaches = oneOf(["attach", "detach"]).read(form.get("state"), "state") === "attach";
  const database = attaches ? form.get("database") : "";
  if (database === null) throw configurationError("To attach a forest, name a database");
  await commitEdits(call, [editOf("change", FORESTS, { ...forest, database })]);
  return { status: 200 };
}

async function listRequests(call: Call): Promise<Reply> {
  const runs = await call.session.manageTasks("runs", undefined);
  const items = runs.map(({ id, module, startedAt }) => ({
    idref: String(id),
    "relation-id": idOf(TASK_SERVERS, {}),
    "request-text": module,
    "start-time": startedAt,
  }));
  return viewReply(call, "request-default-list", `${MANAGE_NAMESPACE}/requests`, listOf(items));
}
