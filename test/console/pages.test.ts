import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { sharedServer } from "../support/server.ts";
import { sharedConsole } from "./setup.ts";

const MARKUP = "<img/src=x/onerror=alert(1)>";
const PATIENCE = { timeout: 40_000 };

const server = sharedServer({
  args: ["--root", "."],
  files: {
    "sleep.xqy": "xdmp:sleep(300000)",
    "gate.xqy": `if (doc("/open.xml")) then xdmp:log("through") else error((), "${MARKUP}")`,
    "idle.xqy": "()",
  },
});
const open = sharedConsole(server);

const status = async () => (await server.fetch("/coppice/v1/tasks/status")).json();
const properties = async (path: string) =>
  (await server.fetch(`/manage/v2/${path}/properties?format=json`)).json();

describe("documents", () => {
  const drop = (name: string, text: string) =>
    open().page.evaluate(`{
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([${text}], ${JSON.stringify(name)}));
      document.querySelector(".drop-zone").dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    }`);

  test("a dropped file is uploaded, and replaces no document unasked", async () => {
    const ui = open();
    await ui.go("Documents");
    await ui.see("There are no documents here");
    await drop("雪.xml", '"<tree>hazel</tree>"');
    await ui.submit({ Directory: "/wood", Collection: "trees" }, "Upload");
    await ui.see("Uploaded 1 document");
    await drop("雪.xml", '"<tree>other</tree>"');
    await ui.submit({ Directory: "/wood/" }, "Upload");
    await ui.see("There is a document at /wood/雪.xml already");
    await ui.click("Close");
    expect(await server.query('collection("trees")')).toEqual(["<tree>hazel</tree>"]);
    expect(await ui.barriers()).toEqual([]);
  });

  test("a document is found and edited, and keeps its collections", async () => {
    const ui = open();
    await ui.page.getByLabel("Search the text").fill("hazel");
    await ui.see("1 match");
    await ui.page.getByRole("link", { name: "/wood/雪.xml" }).click();
    await ui.click("Edit");
    await ui.write("<tree>oak</wrong>", "Document text");
    await ui.click("Save");
    await ui.see(/XDMP-DOC/);
    await ui.write("<tree>oak</tree>", "Document text");
    await server.query("xdmp:node-replace(/tree, <tree>ash</tree>)");
    await ui.click("Save");
    await ui.see("has changed since you opened it");
    await ui.page.keyboard.press("Control+s");
    await ui.see(/^Saved$/);
    expect(await server.query('collection("trees")')).toEqual(["<tree>oak</tree>"]);
    await ui.click("Delete");
    await ui.click("Delete", ui.dialog);
    await ui.see(/^Deleted$/);
    expect(await server.query("count(doc())")).toEqual(["0"]);
    await ui.page.getByLabel("Search the text").fill("");
  });

  test("of a 15 MB document, only what is in sight is drawn", async () => {
    const ui = open();
    await server.query(
      'xdmp:document-insert("/large.xml", <all>{ (1 to 5000) ! <reading celsius="{ . }">{ string-join((1 to 1000) ! "ok ") }</reading> }</all>)',
    );
    await ui.page.goto(`${server.url}/console/#/documents?uri=/large.xml`);
    await ui.see("15.2 MB");
    await ui.editor("Document text").focus();
    await ui.page.keyboard.press("Control+End");
    await ui.page.keyboard.insertText("<!-- end -->");
    const drawn = await ui.editor("Document text").innerText();
    expect([drawn.slice(-18), drawn.length < 200_000]).toEqual(["</all><!-- end -->", true]);
    await ui.click("Discard changes");
  });

  test("markup in a URI, a collection and a document is text", async () => {
    const ui = open();
    await server.query(`xdmp:document-insert("/${MARKUP}", text { "willow ${MARKUP}" }, (), "${MARKUP}")`);
    await ui.go("Documents");
    await ui.page.getByRole("link", { name: MARKUP }).click();
    await ui.page.getByRole("link", { name: `/${MARKUP}` }).click();
    await ui.see(`willow ${MARKUP}`);
    expect(await ui.page.locator("main img").count()).toBe(0);
  });
});

describe("tasks", () => {
  test("32 of both priorities run, and one is cancelled", async () => {
    const ui = open();
    await ui.go("Query");
    await ui.run(
      'for $priority in ("normal", "higher"), $n in 1 to 16 return xdmp:spawn("sleep.xqy", (), map:entry("priority", $priority))',
    );
    await ui.go("Tasks");
    const slots = ui.page.getByRole("button", { name: /^sleep\.xqy/ });
    await expect.poll(() => slots.count(), PATIENCE).toBe(32);
    expect(await ui.page.getByText("16 of 16 slots in use").count()).toBe(2);
    expect(await ui.barriers()).toEqual([]);
    await slots.last().click();
    await ui.click("Cancel the task");
    await expect.poll(() => slots.count(), PATIENCE).toBe(31);
    expect(await status()).toMatchObject({ normal: { running: 16 }, higher: { running: 15 } });
    await ui.click("Cancel all");
    await ui.click("Cancel all tasks");
    await ui.see("Cancelled 31 tasks");
  });

  test("a failed task's error is text in the list and the log, and it can be retried", async () => {
    const ui = open();
    await server.query('xdmp:spawn("gate.xqy")');
    await ui.click("Failed");
    await ui.see(MARKUP, ui.page.getByRole("table"));
    await ui.see(MARKUP, ui.page.getByRole("log"));
    expect(await ui.page.locator("main img").count()).toBe(0);
    await server.query('xdmp:document-insert("/open.xml", <open/>)');
    await ui.click(/Retry task/);
    await ui.page.getByLabel("Filter the log").fill("THROUGH");
    await expect.poll(() => ui.page.getByRole("log").innerText(), PATIENCE).toMatch(/^\S+\s+info\s+through$/);
  });

  test("many wait in a paused queue, and a page of them is listed", async () => {
    const ui = open();
    await ui.click("Pause");
    await ui.see("Paused");
    await server.query('for $n in 1 to 20000 return xdmp:spawn("idle.xqy")');
    await ui.see("20,000 waiting");
    await ui.click("Queued");
    await ui.click("Next page");
    await ui.see("Page 2");
    expect(await ui.page.getByRole("button", { name: /Inspect task/ }).count()).toBe(50);
  });
});

test("an index is added, built and dropped", async () => {
  const ui = open();
  await ui.go("Indexes");
  await ui.click("Add an index");
  await ui.dialog.getByLabel("Kind").selectOption("Range: attribute");
  await ui.dialog.getByLabel("Type").selectOption("int");
  await ui.submit({ Element: "reading", Attribute: "celsius" }, "Add");
  await ui.see(/^ready$/);
  expect(
    await server.query('cts:max(cts:element-attribute-reference(xs:QName("reading"), xs:QName("celsius")))'),
  ).toEqual(["5000"]);
  await ui.click(/^Drop the/);
  await ui.click("Drop");
  await ui.see("has no range or geospatial index");
});

test("an MR SQL job is previewed and run", async () => {
  const ui = open();
  const { DatabaseSync } = await import("@photostructure/sqlite");
  const file = join(server.path, "timber.db");
  const timber = new DatabaseSync(file);
  timber.exec(
    "create table loads (species, tonnes); insert into loads values ('ash', 2), ('oak', 5), ('ash', 40)",
  );
  timber.close();
  await ui.go("MR SQL");
  await ui.click("Add a connection");
  await ui.submit({ Name: "timber", URL: `sqlite:${file}` }, "Add");
  await ui.write("select * from loads where ? % 2 = 1", "Query");
  await ui.write("[9007199254740993]", "Parameters");
  await ui.click("Preview");
  await ui.see(/^3 items/);
  await ui.write("row => emit(row.species, row.tonnes)", "Map");
  await ui.write("(_, tonnes) => tonnes.reduce((a, b) => a + b)", "Reduce");
  await ui.click("Run");
  await ui.result.getByRole("row", { name: "ash 42" }).waitFor();
});

test("settings, roles, users and databases are changed in their forms", async () => {
  const ui = open();
  await ui.go("Task server");
  await ui.page.getByLabel("Slots").fill("4");
  await ui.click("Save");
  await expect.poll(() => properties("task-servers/TaskServer"), PATIENCE).toMatchObject({ threads: 4 });

  await ui.go("Users and roles");
  await ui.click("New role");
  await ui.dialog.getByLabel("xdmp-spawn", { exact: true }).check();
  await ui.submit({ Name: "forester" }, "Save");
  await ui.click("New user");
  await ui.dialog.getByLabel("forester").check();
  await ui.submit({ Name: "wren", Password: "a long secret" }, "Save");
  await ui.page.getByRole("row", { name: /wren.*forester/ }).waitFor();
  expect((await server.fetch("/coppice/v1/session", { user: "wren" })).status).toBe(200);
  expect(await properties("roles/forester")).toMatchObject({
    privilege: [{ "privilege-name": "xdmp-spawn" }],
  });

  await ui.go("Databases");
  await ui.click("New database");
  await ui.submit({ Name: "Survey" }, "Create");
  await ui.page.getByRole("row", { name: /^Survey 0/ }).waitFor();
  await ui.click("Dark theme");
  expect(await ui.barriers()).toEqual([]);
});
