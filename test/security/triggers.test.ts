import { beforeAll, expect, test } from "vitest";
import { library, Running, until } from "../support/command.ts";
import { sharedServer } from "../support/server.ts";
import { outcome, role } from "./support.ts";

const TRGR =
  'import module namespace trgr = "http://marklogic.com/xdmp/triggers" at "/MarkLogic/triggers.xqy";';
const PROLOG = `${TRGR} declare variable $trgr:uri external; declare variable $trgr:trigger external;`;

const server = sharedServer({
  configuration: [role("authors", "xdbc-eval", { role: ["rest-writer"] })],
  users: { ann: ["authors"] },
  files: {
    "log.xqy": `${PROLOG} xdmp:document-insert("/log/" || xdmp:random(),
      <fired name="{$trgr:trigger/trgr:trigger-name}" uri="{$trgr:uri}" by="{xdmp:get-current-user()}">{doc($trgr:uri)/string()}</fired>)`,
    "veto.xqy": `${PROLOG} if (doc($trgr:uri) = "bad") then error(xs:QName("VETO")) else ()`,
    "stamp.xqy": `${PROLOG} xdmp:node-insert-child(doc($trgr:uri)/*, <stamp/>)`,
    "count.xqy": 'xdmp:node-replace(doc("/count.xml")/n, <n>{doc("/count.xml") + 1}</n>)',
    "copy.sjs": 'declareUpdate(); xdmp.documentInsert("/copies" + uri, cts.doc(uri));',
    "in/a.xml": "<a>loaded</a>",
    "store.xpl": `<p:declare-step xmlns:p="http://www.w3.org/ns/xproc" xmlns:ml="http://xmlcalabash.com/ns/extensions/marklogic" version="1.0">
      <p:import href="http://xmlcalabash.com/extension/steps/library-1.0.xpl"/>
      <ml:insert-document uri="/bulk/piped.xml"><p:input port="source"><p:inline><a>piped</a></p:inline></p:input></ml:insert-document>
    </p:declare-step>`,
  },
});

const directory = (uri: string, depth = "1"): string => `directory-scope("${uri}", "${depth}")`;
const on = (kind: string): string => `document-content("${kind}")`;

function create(
  name: string,
  scope: string,
  content: string,
  when: string,
  path: string,
  recursive = true,
): string {
  return `trgr:create-trigger("${name}", (), trgr:trigger-data-event(trgr:${scope}, trgr:${content}, trgr:${when}-commit()),
    trgr:trigger-module(0, "${server.path}", "${path}"), true(), (), ${recursive}())`;
}

const manage = (code: string): Promise<string> => outcome(server, "admin", TRGR + code, "?database=Triggers");
const run = (code: string, user = "admin"): Promise<string> => outcome(server, user, code);
const fired = (prefix: string): Promise<string> =>
  run(
    `for $each in /fired[starts-with(@uri, "${prefix}")] ! string-join((@name, @uri, @by, .), ":") order by $each return $each`,
  );

beforeAll(async () => {
  const triggers: Parameters<typeof create>[] = [
    ["created", directory("/a/"), on("create"), "pre", "log.xqy"],
    ["modified", directory("/a/", "infinity"), on("modify"), "pre", "log.xqy"],
    ["deleted", 'collection-scope("c")', on("delete"), "pre", "log.xqy"],
    ["colour", 'document-scope("/a/1")', 'property-content(xs:QName("colour"))', "pre", "log.xqy"],
    ["later", directory("/later/"), on("create"), "post", "log.xqy"],
    ["veto", directory("/later/"), on("create"), "pre", "veto.xqy"],
    ["once", directory("/once/"), on("modify"), "pre", "stamp.xqy", false],
    ["once-later", directory("/once-later/"), on("modify"), "post", "stamp.xqy", false],
    ["endless", directory("/endless/"), on("modify"), "pre", "stamp.xqy"],
    ["count", directory("/counted/"), on("create"), "pre", "count.xqy"],
    ["script", directory("/script/"), on("create"), "pre", "copy.sjs"],
    ["bulk", directory("/bulk/"), on("create"), "post", "log.xqy"],
  ];
  expect(await manage(`count((${triggers.map((each) => create(...each)).join()}))`)).toBe("12");
});

test("a pre-commit trigger runs for the events in its scope, and sees the update", async () => {
  await run(`xdmp:document-insert("/a/1", <a>one</a>, (), "c"), xdmp:document-insert("/a/b/2", <a/>);
    xdmp:node-replace(doc("/a/b/2")/a, <a>two</a>), xdmp:document-set-properties("/a/1", <size/>);
    xdmp:document-add-properties("/a/1", <colour/>); xdmp:document-delete("/a/1"), xdmp:document-delete("/a/b/2")`);
  expect(await fired("/a/")).toBe(
    "colour:/a/1:admin:one created:/a/1:admin:one deleted:/a/1:admin: modified:/a/b/2:admin:two",
  );
  expect(await run('xdmp:document-insert("/script/1", <a>x</a>); doc("/copies/script/1")/string()')).toBe(
    "x",
  );
});

test("a post-commit trigger is queued only by a commit, and runs as the user who made it", async () => {
  expect(await run('xdmp:document-insert("/later/1", <a>bad</a>)')).toBe("VETO");
  await run('xdmp:document-insert("/later/2", <a/>), xdmp:rollback()');
  const begun = await server.fetch("/v1/transactions", { method: "POST" });
  const txid = begun.headers.get("Location")?.split("/").at(-1);
  expect(
    await outcome(server, "admin", 'xdmp:document-insert("/later/3", <a>bad</a>)', `?txid=${txid}`),
  ).toBe("VETO");
  expect((await server.fetch(`/v1/transactions/${txid}?result=commit`, { method: "POST" })).ok).toBe(false);
  await run('xdmp:document-insert("/later/4", <a>good</a>)', "ann");
  await run(`xdmp:eval('xdmp:document-insert("/later/5", <a/>)')`);
  await until(async () =>
    expect(await fired("/later/")).toBe("later:/later/4:ann:good later:/later/5:admin:"),
  );
  expect(await run('count(xdmp:directory("/later/"))')).toBe("2");
});

test("a trigger that is not recursive fires once, and one that is cannot go on for ever", async () => {
  const twice = (uri: string): Promise<string> =>
    run(`xdmp:document-insert("${uri}", <a/>); xdmp:document-insert("${uri}", <b/>)`);
  for (const uri of ["/once/1", "/once-later/1"]) {
    await twice(uri);
    await until(async () => expect(await run(`doc("${uri}")/b/count(stamp)`)).toBe("1"));
  }
  expect(await twice("/endless/1")).toBe("XDMP-MAXTRIGGERDEPTH");
  expect(await run('doc("/endless/1")/*/name(), count(doc("/once-later/1")//stamp)')).toBe("a 1");
});

test("concurrent updates lose none of their triggers' updates", async () => {
  await run('xdmp:document-insert("/count.xml", <n>0</n>)');
  const inserts = Array.from({ length: 12 }, (_, index) =>
    run(`xdmp:document-insert("/counted/${index}", <a/>)`),
  );
  expect((await Promise.all(inserts)).join("")).toBe("");
  await run(
    '(1 to 20) ! (let $uri := "/counted/task" || . return xdmp:spawn-function(function () { xdmp:document-insert($uri, <a/>) }))',
  );
  await until(async () =>
    expect(await run('doc("/count.xml")/string(), count(xdmp:directory("/counted/"))')).toBe("32 32"),
  );
});

test("REST, loads, pipelines and the library fire them too", async () => {
  await server.fetch("/v1/documents?uri=/bulk/put.xml", {
    method: "PUT",
    body: "<a>put</a>",
    user: "ann",
    headers: { "Content-Type": "application/xml" },
  });
  const db = await library.open(server.data);
  try {
    await db.load([`${server.path}/in`], { uriPrefix: "/bulk/" });
    await db.insert("/bulk/inserted.xml", "<a>inserted</a>");
  } finally {
    await db.close();
  }
  expect(await new Running(server.path, ["pipeline", "store.xpl"]).ended).toMatchObject({ status: 0 });
  const texts = 'string-join(for $each in /fired[@name = "bulk"] order by $each return $each, " ")';
  await until(async () => expect(await run(texts)).toBe("inserted loaded piped put"));
});

test("triggers.xqy changes and removes triggers, and refuses bad ones", async () => {
  const steps = [
    [create("bulk", directory("/x/"), on("create"), "pre", "log.xqy"), "TRGR-TNEXISTS"],
    [create("bad", directory("/x/"), on("touch"), "pre", "log.xqy"), "TRGR-INVALIDTRIGGER"],
    ['trgr:trigger-set-task-priority("bulk", "highest")', "TRGR-INVALIDTRIGGER"],
    [
      'trgr:trigger-set-name("veto", "strict"), trgr:trigger-disable("veto"), trgr:trigger-set-description("veto", "d")',
      "",
    ],
    [
      'trgr:get-trigger-by-id(trgr:get-trigger("strict")/trgr:trigger-id)/(trgr:description, trgr:enabled)/string()',
      "d false",
    ],
    [
      'trgr:trigger-add-permissions("strict", xdmp:permission("authors", "read")), trgr:remove-trigger("later")',
      "",
    ],
    ['count(trgr:trigger-get-permissions("strict"))', "1"],
    ['trgr:get-trigger("later")', "TRGR-TRIGGERDNE"],
  ];
  for (const [code, expected] of steps) expect.soft(await manage(code), code).toBe(expected);
  expect(
    await run('xdmp:document-insert("/later/6", <a>bad</a>), xdmp:database-name(xdmp:triggers-database())'),
  ).toBe("Triggers");
});

test("the Management API creates, shows, changes and deletes a trigger", async () => {
  const path = "/manage/v2/databases/Triggers/triggers";
  const status = async (below: string, method: string, json?: object): Promise<number> =>
    (await server.fetch(path + below, { method, json })).status;
  const event = {
    "collection-scope": { uri: "managed" },
    "document-content": { "update-kind": "create" },
    when: "pre-commit",
  };
  const permission = [{ "role-name": "authors", capability: "read" }];
  const trigger = {
    name: "managed",
    event: { "data-event": event },
    module: "veto.xqy",
    "module-root": server.path,
    permission,
  };
  const insert = (): Promise<string> =>
    run('xdmp:document-insert("/m/" || xdmp:random(), <a>bad</a>, (), "managed")');
  expect(await status("", "POST", { ...trigger, event: { "data-event": { when: "pre-commit" } } })).toBe(400);
  expect([await status("", "POST", trigger), await status("", "POST", trigger), await insert()]).toEqual([
    201,
    400,
    "VETO",
  ]);
  expect(await (await server.fetch(`${path}?format=xml`)).text()).toContain("<nameref>managed</nameref>");
  expect([await status("/managed/properties", "PUT", { enabled: false }), await insert()]).toEqual([204, ""]);
  expect(await (await server.fetch(`${path}/managed/properties?format=json`)).json()).toMatchObject({
    ...trigger,
    enabled: false,
  });
  expect([await status("/managed", "DELETE"), await status("/managed", "GET")]).toEqual([204, 404]);
});
