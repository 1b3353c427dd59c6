import { beforeAll, describe, expect, test } from "vitest";
import { ROUTES } from "../../src/server/routes.ts";
import { sharedServer } from "../support/server.ts";

const server = sharedServer({
  users: { stranger: [], reader: ["rest-reader"], writer: ["rest-writer"], manager: ["manage-admin"] },
  configuration: [{ "range-element-index": [{ "scalar-type": "string", localname: "tag" }] }],
});

/** Each may do all that those before it may. */
const CALLERS = ["nobody", "stranger", "reader", "writer", "admin"] as const;

const resource = (kind: string): string[] => [
  `GET,POST /manage/v2/${kind}`,
  `GET,DELETE /manage/v2/${kind}/:name`,
  `GET,PUT /manage/v2/${kind}/:name/properties`,
];

const SECURITY_KINDS = ["users", "roles", "privileges", "amps", "protected-collections", "connections"];

const XDBC = ["POST /eval", "POST /invoke", "POST /spawn", "PUT /insert"];

/** Every route, under the first caller who may use it. A new route needs a row here. */
const FIRST_ALLOWED: Record<(typeof CALLERS)[number], readonly string[]> = {
  nobody: ["POST /coppice/v1/session", "GET /", "GET /console", "GET /console/*"],
  stranger: [
    "GET,DELETE /coppice/v1/session",
    ...["functions", "database-names", "health", "openapi.json"].map((name) => `GET /coppice/v1/${name}`),
    "GET /admin/v1/timestamp",
  ],
  reader: [
    "GET /v1/ping",
    "GET /v1/internal/effective-version",
    "GET /v1/documents",
    "GET /v1/config/resources",
    "GET /v1/config/transforms",
    "GET /v1/resources/:name",
    ...["search", "qbe", "suggest", "values/:name", "internal/forestinfo", "internal/uris"].map(
      (name) => `GET,POST /v1/${name}`,
    ),
    ...["values", "config/query", "config/query/:name", "config/query/:name/:child"].map(
      (name) => `GET /v1/${name}`,
    ),
    "GET /coppice/v1/browse",
    "GET /coppice/v1/collections",
  ],
  writer: [
    "PUT,POST,PATCH,DELETE /v1/documents",
    "POST /v1/transactions",
    "GET,POST /v1/transactions/:id",
    "POST,PUT,DELETE /v1/resources/:name",
  ],
  admin: [
    "POST /v1/eval",
    "POST /v1/invoke",
    ...XDBC,
    "DELETE /v1/search",
    "DELETE /v1/config/query",
    "PUT,POST,DELETE /v1/config/query/:name",
    "PUT,POST,DELETE /v1/config/query/:name/:child",
    "GET /v1/ext",
    "GET,PUT,DELETE /v1/ext/*",
    "GET,PUT,DELETE /v1/config/resources/:name",
    "GET,PUT,DELETE /v1/config/transforms/:name",
    "GET,PUT,DELETE /v1/config/properties",
    "GET,PUT,DELETE /v1/config/properties/:name",
    "GET,POST /v1/rest-apis",
    "GET,DELETE /v1/rest-apis/:name",
    "GET /manage/v2",
    "GET,POST /manage/v3",
    "DELETE /manage/v2/mimetypes/:name/:subtype",
    "GET,PUT /manage/v2/mimetypes/:name/:subtype/properties",
    "DELETE /manage/v2/protected-collections",
    "GET,PUT /manage/v2/protected-collections/properties",
    ...[
      "certificate-authorities",
      "certificate-templates",
      "external-security",
      "protected-paths",
      "query-rolesets",
    ].map((kind) => `GET /manage/v2/${kind}`),
    "GET /manage/v2/requests",
    ...["databases", "forests", "servers", "task-servers", "tasks", "hosts", "groups", "mimetypes"].flatMap(
      resource,
    ),
    ...SECURITY_KINDS.flatMap(resource),
    "POST /manage/v2/databases/:name",
    "POST /manage/v2/forests/:name",
    "GET,POST /manage/v2/databases/:name/triggers",
    "GET,DELETE /manage/v2/databases/:name/triggers/:trigger",
    "GET,PUT /manage/v2/databases/:name/triggers/:trigger/properties",
    ...["query", "plan", "profile", "mrsql/preview", "mrsql/run"].map((name) => `POST /coppice/v1/${name}`),
    ...["cancel", "retry", "purge", "pause", "resume"].map((name) => `POST /coppice/v1/tasks/${name}`),
    ...[
      "tasks",
      "tasks/status",
      "tasks/:id",
      "logs",
      "databases",
      "databases/:name",
      "mrsql/connections",
      "metrics",
    ].map((name) => `GET /coppice/v1/${name}`),
  ],
};

const routesIn = (rows: readonly string[]): string[] =>
  rows.flatMap((row) => {
    const [methods, path] = row.split(" ");
    return methods.split(",").map((method) => `${method} ${path}`);
  });

const ROWS = CALLERS.flatMap((caller) =>
  routesIn(FIRST_ALLOWED[caller]).map((route) => [route, caller] as const),
);

/** The request has no body, and names nothing that exists. */
async function verdict(route: string, caller: string): Promise<number | "allowed"> {
  const [method, path] = route.split(" ");
  const response = await server.fetch(path.replace(/:\w+|\*/g, "404"), {
    method,
    user: caller === "nobody" ? null : caller,
  });
  const text = await response.text();
  const { status } = response;
  // XDBC reports every other error as a 500.
  if (XDBC.includes(route) && status === 500)
    return text.includes("REST-REQUIREDPARAM") ? "allowed" : text.includes("SEC-PRIV") ? 403 : 500;
  return status === 401 || status === 403 || status >= 500 ? status : "allowed";
}

test("every route has a row", () => {
  expect(ROWS.map(([route]) => route).sort()).toEqual(
    ROUTES.map(({ method, path }) => `${method} ${path}`).sort(),
  );
});

test.each(ROWS)("%s is for %s and above", async (route, first) => {
  const verdicts = await Promise.all(CALLERS.map((caller) => verdict(route, caller)));
  expect(verdicts).toEqual(
    CALLERS.map((_, index) => (index >= CALLERS.indexOf(first) ? "allowed" : index === 0 ? 401 : 403)),
  );
});

test("a manager without the role security reaches no user, role or connection, and makes no trigger", async () => {
  expect(await verdict("GET /manage/v2/databases", "manager")).toBe("allowed");
  for (const route of [
    ...routesIn(SECURITY_KINDS.flatMap(resource)),
    "DELETE /manage/v2/databases/Triggers/triggers/a",
  ])
    expect.soft(await verdict(route, "manager"), route).toBe(403);
});

describe("an unreadable document", () => {
  beforeAll(async () => {
    const range = { type: "xs:string", element: { ns: "", name: "tag" } };
    const options = {
      constraint: [{ name: "tag", range }],
      values: [{ name: "tag", range }],
      "default-suggestion-source": { range },
    };
    expect((await server.fetch("/v1/config/query/tags", { method: "PUT", json: { options } })).ok).toBe(true);
    await server.query(`
    xdmp:document-insert("/d/open.xml", <a><tag>open</tag> common</a>, xdmp:permission("rest-reader", "read"), "open"),
    xdmp:document-insert("/d/secret.xml", <a><tag>secret</tag> common</a>, xdmp:permission("admin", "read"), "secret")`);
  });

  test.each([
    "/v1/documents?uri=/d/open.xml&uri=/d/secret.xml&category=content&category=metadata",
    "/coppice/v1/browse?directory=/d/",
    "/coppice/v1/collections",
    "/v1/search?q=common&options=tags",
    "/v1/search?options=tags&view=facets",
    "/v1/values/tag?options=tags",
    "/v1/suggest?options=tags&partial-q=",
    `/v1/qbe?format=json&query=${encodeURIComponent('{"$query": {"a": {"$word": "common"}}, "$format": "xml"}')}`,
  ])("is not in %s", async (path) => {
    const [all, seen] = await Promise.all(
      ["admin", "reader"].map(async (user) => (await server.fetch(path, { user })).text()),
    );
    expect(all).toContain("secret");
    expect(seen).toContain("open");
    expect(seen).not.toContain("secret");
  });

  test.each(["GET", "HEAD", "PATCH", "DELETE"])("is a missing one to %s", async (method) => {
    const json = method === "PATCH" ? { patch: [{ delete: { select: "/a" } }] } : undefined;
    const [hidden, missing] = await Promise.all(
      ["secret", "absent"].map(async (name) => {
        const response = await server.fetch(`/v1/documents?uri=/d/${name}.xml`, {
          method,
          json,
          user: "writer",
        });
        return [response.status, response.headers.get("ETag"), (await response.text()).replaceAll(name, "")];
      }),
    );
    expect(hidden).toEqual(missing);
    expect(await server.query('doc-available("/d/secret.xml")')).toEqual(["true"]);
  });

  test("is in no total", async () => {
    const totals = await Promise.all(
      ["admin", "reader"].map(async (user) =>
        (await server.fetch("/v1/search?q=common&format=json", { user })).json(),
      ),
    );
    expect(totals).toMatchObject([{ total: 2 }, { total: 1 }]);
  });
});
