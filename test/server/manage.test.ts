import { readFileSync } from "node:fs";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { hostname } from "node:os";
import { describe, expect, test } from "vitest";
import { RESOURCE_KINDS } from "../../src/database/config/resources.ts";
import { library } from "../support/command.ts";
import { PASSWORD, type Sent, sharedServer } from "../support/server.ts";
import { freePort } from "../support/sql-servers.ts";

const server = sharedServer({ users: { watcher: ["manage-user"], operator: ["manage-admin"] } });

const manage = (path: string, sent?: Sent) => server.fetch(`/manage/v2/${path}`, sent);
const put = (path: string, json: object, sent?: Sent) => manage(path, { method: "PUT", json, ...sent });
const remove = (path: string) => manage(path, { method: "DELETE" });
/* eslint-disable-next-line @typescript-eslint/no-explicit-any -- each view has a shape of its own */
const get = async (path: string): Promise<any> =>
  (await manage(path, { headers: { Accept: "application/json" } })).json();
const outcome = async (response: Response) => `${response.status} ${await response.text()}`;
const succeed = async (sending: Promise<Response>) => expect(await outcome(await sending)).toMatch(/^20\d/);
const count = async (database: string) =>
  (await server.query("count(doc())", {}, `?database=${database}`))[0];
const fill = (database: string, from = 1) =>
  server.query(
    `for $n in ${from} to ${from + 2} return xdmp:document-insert("/" || $n, <a><n>{$n}</n></a>)`,
    {},
    `?database=${database}`,
  );

const INDEX = { "scalar-type": "int", localname: "n" };

describe("each kind of resource", () => {
  const task = {
    "task-path": "/t.xqy",
    "task-root": "/",
    "task-modules": "Modules",
    "task-type": "once",
    "task-start-date": "2099-01-01",
  };
  const cases: [kind: string, created: object, changed: object][] = [
    ["databases", { "database-name": "Tórshavn", "uri-lexicon": true }, { "stemmed-searches": "basic" }],
    ["forests", { "forest-name": "f-1", host: hostname() }, { database: "Modules" }],
    [
      "servers",
      { "server-name": "off", port: 9, enabled: false, "modules-database": "Modules" },
      { "url-rewriter": "/r.xqy" },
    ],
    ["tasks", task, { "task-enabled": false }],
    [
      "connections",
      { "connection-name": "shop", driver: "postgres://clerk@127.0.0.1/shop" },
      { "password-env": "SHOP" },
    ],
    ["users", { "user-name": "a b", password: "p" }, { role: ["rest-reader"] }],
    ["roles", { "role-name": "clerk" }, { permission: [{ "role-name": "clerk", capability: "read" }] }],
    ["privileges", { "privilege-name": "shelf", action: "/shelf/", kind: "uri" }, { role: ["app-user"] }],
    ["amps", { "local-name": "f", namespace: "urn:f", "document-uri": "/f.xqy" }, { role: ["admin"] }],
    [
      "protected-collections",
      { collection: "urn:c/d" },
      { permission: [{ "role-name": "admin", capability: "update" }] },
    ],
    [
      "mimetypes",
      { name: "text/x-tally", extension: ["tally"], format: "text" },
      { extension: ["tally", "tly"] },
    ],
  ];

  test.each(cases)(
    "%s are created, listed, changed in JSON and XML, and deleted",
    async (kind, created, changed) => {
      const response = await manage(kind, { json: created });
      expect(await outcome(response)).toBe("201 ");
      const path = (response.headers.get("Location") as string).replace("/manage/v2/", "");
      expect(await outcome(await manage(kind, { json: created }))).toMatch(/^400.*MANAGE-OBJEXISTS/);

      expect(await outcome(await put(`${path}/properties`, changed))).toBe("204 ");
      const properties: unknown = await get(`${path}/properties`);
      expect({ password: "p", ...(properties as object) }).toMatchObject({ ...created, ...changed });
      expect(properties).not.toHaveProperty("password");

      const { id, name } = Object.values(await get(path))[0] as { id: string; name: string };
      const list = await (await manage(kind)).text();
      expect(list).toContain(
        `<uriref>/manage/v2/${path}</uriref><idref>${id}</idref><nameref>${name}</nameref>`,
      );

      const body = await (await manage(`${kind}/${id}/properties`)).text();
      expect(await outcome(await manage(`${path}/properties`, { method: "PUT", body }))).toBe("204 ");
      expect(await (await manage(`${path}/properties`)).text()).toBe(body);

      expect(await outcome(await remove(path))).toBe("204 ");
      expect(await outcome(await manage(path))).toMatch(/^404.*MANAGE-OBJNOTFOUND/);
    },
  );
});

test.each<[path: string, sent: Sent, expected: RegExp]>([
  [
    "databases",
    { json: { "database-name": "a", "range-element-indexes": [] } },
    /^400.*no property \\"range-element-indexes/,
  ],
  ["databases", { json: {} }, /^400.*needs \\"database-name/],
  ["databases", { json: [] }, /^400.*a JSON object or an XML element/],
  ["databases", { body: "<a>\n<b></a>" }, /^400.*body:2:/],
  [
    "databases/Modules/properties",
    { method: "PUT", json: { "database-name": "b" } },
    /^400.*cannot be changed/,
  ],
  [
    "databases/Modules/properties",
    { method: "PUT", json: { "triggers-database": "none" } },
    /^400.*needs the database/,
  ],
  ["databases/Documents", { method: "DELETE" }, /^400.*cleared, but not deleted/],
  ["databases/Documents", { json: { operation: "backup-database" } }, /^400.*backup-database/],
  ["databases/Documents?view=package", {}, /^400.*package.*is none of/],
  [
    "servers",
    { json: { "server-name": "s", port: 9 } },
    /^400.*needs a modules-database, or an absolute folder/,
  ],
  [
    "servers",
    { json: { "server-name": "s", port: 9, "modules-database": "none" } },
    /^400.*needs the database \\"none/,
  ],
  [
    "servers",
    { json: { "server-name": "s", "ssl-certificate-template": "t" } },
    /^400.*ssl-certificate-template/,
  ],
  ["servers?group-id=Other", {}, /^404.*no group/],
  ["groups", { json: { "group-name": "Other" } }, /^400.*one of Default/],
  [
    "connections",
    { json: { "connection-name": "c", driver: "mysql://u:hunter2@127.0.0.1/d" } },
    /^400(?!.*hunter2).*password-env/,
  ],
  ["users", { body: '{"user-name": "u", "password": "hunter2" oops}' }, /^400(?!.*hunter2)/],
  ["mimetypes/text/plain/properties", {}, /^200.*<extension>txt</],
  ["protected-collections/properties?collection=a/b", {}, /^404.*no protected-collection \\"a\/b/],
  ["databases", { user: "watcher" }, /^200/],
  ["databases", { user: "watcher", json: { "database-name": "a" } }, /^403/],
  ["users", { user: "operator" }, /^403.*role security/],
  ["connections", { user: "operator" }, /^403.*role security/],
  [
    "servers",
    { user: "operator", json: { "server-name": "s", port: 9, enabled: false, root: "/etc" } },
    /^403.*role admin/,
  ],
  [
    "tasks",
    { user: "operator", json: { "task-path": "t.xqy", "task-root": "/tmp", "task-type": "daily" } },
    /^403.*role admin/,
  ],
])("%s with %j gives %s", async (path, sent, expected) => {
  expect(await outcome(await manage(path, sent))).toMatch(expected);
});

test("an index that is put in XML is built, and config apply sees the same properties", async () => {
  await succeed(manage("databases", { user: "operator", json: { "database-name": "indexed" } }));
  await fill("indexed");
  const body = `<database-properties xmlns="http://marklogic.com/manage">
    <word-positions>true</word-positions> <phrase-throughs/>
    <range-element-indexes><range-element-index>
      <scalar-type>int</scalar-type> <namespace-uri/> <localname>n</localname> <collation/>
    </range-element-index></range-element-indexes>
  </database-properties>`;
  await succeed(manage("databases/indexed/properties", { method: "PUT", body }));
  await expect
    .poll(
      async () =>
        (await get("databases/indexed?view=status"))["database-status"]["status-properties"]["reindex-count"]
          .value,
      { timeout: 30_000 },
    )
    .toBe(0);
  expect(await server.query("cts:element-values(xs:QName('n'))", {}, "?database=indexed")).toEqual([
    "1",
    "2",
    "3",
  ]);

  const db = await library.open(server.data);
  const shown = await db.configuration({ database: "indexed" }).finally(() => db.close());
  expect(shown).toMatchObject({
    "word-positions": true,
    "phrase-through": [],
    "range-element-index": [INDEX],
  });
  expect(shown).toMatchObject(await get("databases/indexed/properties"));
});

test("clearing or deleting a database removes its documents, for good", async () => {
  await succeed(manage("databases", { json: { "database-name": "brief", "range-element-index": [INDEX] } }));
  await Promise.all([fill("brief"), fill("brief", 4), fill("Documents")]);
  expect(
    (await get("databases/brief?view=counts"))["database-counts"]["count-properties"].documents.value,
  ).toBe(6);
  await succeed(manage("databases/brief", { json: { operation: "clear-database" } }));
  expect(await count("brief")).toBe("0");

  await fill("brief");
  await expect(server.configure({ "database-name": "brief", delete: true })).rejects.toThrow(
    "would drop the database brief",
  );
  await succeed(remove("databases/brief?forest-delete=data"));
  await succeed(manage("databases", { json: { "database-name": "brief" } }));
  await server.stop();
  await server.start();
  expect([await count("brief"), await count("Documents")]).toEqual(["0", "3"]);
});

test("a REST instance listens once it is created, and goes with its databases", async () => {
  const port = await freePort();
  await succeed(
    server.fetch("/v1/rest-apis", {
      json: { "rest-api": { name: "shop", port: String(port), "forests-per-host": 3 } },
    }),
  );
  const ask = () =>
    fetch(`http://127.0.0.1:${port}/v1/eval`, {
      method: "POST",
      headers: { Authorization: `Basic ${btoa(`admin:${PASSWORD}`)}`, Connection: "close" },
      body: new URLSearchParams({ xquery: "xdmp:database-name(xdmp:database())" }),
    });
  expect(await (await ask()).text()).toContain("shop-content");
  const listed = await server.fetch("/v1/rest-apis?format=json&database=shop-content");
  expect(await listed.json()).toMatchObject({
    "rest-apis": [{ name: "shop", port, "modules-database": "shop-modules" }],
  });
  expect(await outcome(await remove("databases/shop-modules"))).toMatch(
    /^400.*The server shop needs the database/,
  );

  await succeed(server.fetch("/v1/rest-apis/shop?include=modules&", { method: "DELETE" }));
  await expect(ask()).rejects.toThrow();
  expect((await (await manage("databases")).text()).match(/(?<=<nameref>)shop-\w+/g)).toEqual([
    "shop-content",
  ]);
});

test("a batch is saved whole or not at all", async () => {
  const role = [{ "role-name": "first", role: ["second"] }, { "role-name": "second" }];
  const batch = (database: object) =>
    server.fetch("/manage/v3", { json: { config: [{ role, database: [database] }] } });
  expect(await outcome(await batch({ "database-name": "a/b" }))).toMatch(/^400/);
  expect((await manage("roles/first")).status).toBe(404);
  await succeed(batch({ "database-name": "batched" }));
  expect(await get("roles/first/properties")).toMatchObject(role[0]);
  expect(await (await server.fetch("/manage/v3?resource-type=forest")).text()).toContain(
    '"database":"batched"',
  );
});

test("a server whose port is taken says so", async () => {
  const holder = createServer().listen(0, "127.0.0.1");
  await once(holder, "listening");
  const { port } = holder.address() as AddressInfo;
  const response = await manage("servers", {
    json: { "server-name": "late", port, "modules-database": "Modules" },
  });
  await succeed(remove("servers/late"));
  holder.close();
  expect(await outcome(response)).toMatch(/^409.*late is saved, but is not listening/);
});

test("the task server's properties show in its status, and the group shares its log's", async () => {
  await succeed(
    put("task-servers/TaskServer/properties", { threads: 3, "queue-size": "500", "debug-threads": 1 }),
  );
  await succeed(put("groups/Default/properties", { "keep-log-files": 2 }));
  expect(await get("task-servers/TaskServer/properties")).toMatchObject({
    threads: 3,
    "debug-threads": 1,
    "keep-log-files": 2,
  });
  await server.query(
    "xdmp:spawn-function(function() { 1 }, <options xmlns='xdmp:eval'><delay>600</delay></options>)",
  );
  expect((await get("servers/TaskServer?group-id=Default&view=status"))["server-status"]).toMatchObject({
    "server-kind": "task",
    "status-properties": {
      "max-threads": { value: 3 },
      "host-detail": [{ "queue-size": { value: 1 }, "queue-limit": { value: 500 } }],
    },
  });
});

test("tools find a version, a host, and forests to attach and detach", async () => {
  expect(await (await server.fetch("/manage/v2")).text()).toMatch(/manage\/clusters">.*<version>10\.0-1</);
  expect(
    await (await manage("hosts", { headers: { Accept: "text/plain, application/json, */*" } })).text(),
  ).toContain(`<idref>${(await server.query("xdmp:host()"))[0]}</idref>`);
  await succeed(manage("forests", { json: { "forest-name": "spare" } }));
  await succeed(manage("forests/spare", { form: { state: "attach", database: "Documents" } }));
  expect(await (await manage("databases/Documents/properties")).text()).toContain(
    "<forests><forest>Documents</forest><forest>spare</forest></forests>",
  );
  await succeed(manage("forests/spare", { form: { state: "detach" } }));
  expect((await get("databases/Documents/properties")).forest).toEqual(["Documents"]);
});

test("the docs name every property", () => {
  const text = ["configuration", "indexes", "tasks", "security", "eval"]
    .map((page) => readFileSync(`docs/${page}.md`, "utf8"))
    .join();
  const keys = RESOURCE_KINDS.flatMap(({ table }) => Object.keys(table));
  expect(keys.filter((key) => !new RegExp(`["\`]${key}["\`]`).test(text))).toEqual([]);
});
