import { expect, test } from "vitest";
import { ConsolePage, signInLink } from "../support/browser.ts";
import { PASSWORD, sharedServer } from "../support/server.ts";
import { sharedConsole } from "./setup.ts";

const server = sharedServer({ users: { reader: ["rest-reader"] } });
const open = sharedConsole(server);
const PATIENCE = { timeout: 40_000 };

test("the printed link and one click lead to a first result", async () => {
  const ui = open();
  await ui.see("Welcome to coppice");
  expect(ui.page.url()).not.toContain("token");
  expect(await ui.barriers()).toEqual([]);
  await ui.click(/Weather on a map/);
  await ui.see("52 places");
  await ui.click("Table");
  expect(await ui.result.getByRole("row").nth(1).innerText()).toMatch(/Seville\s+37.39/);
  await ui.click("Chart");
  await ui.result.getByRole("img", { name: /chart of the result by @name/ }).waitFor();
  await ui.click("Profile");
  await ui.click("Run with the profiler");
  await ui.result
    .getByRole("row", { name: /\d% \d+ / })
    .first()
    .waitFor();
  await ui.click("Plan");
  await ui.see('in "example-weather"', ui.result);
  await ui.click("Add this index");
  await ui.page.getByRole("row", { name: /geospatial index on station.*ready/ }).waitFor();
  await ui.go("Query");
});

test("the link works once, and then a password does", async () => {
  const ui = await ConsolePage.open(open().page.context().browser()!, signInLink(server.stdout));
  await ui.see("This link has been used");
  const signIn = async (password: string) => {
    await ui.page.getByLabel("User").fill("reader");
    await ui.page.getByLabel("Password").fill(password);
    await ui.click("Sign in");
  };
  await signIn("wrong");
  await ui.page.locator("form").getByRole("alert").waitFor();
  await signIn(PASSWORD);
  await ui.run("1");
  await ui.see("SEC-PRIV", ui.result);
  await ui.click("Sign out");
  await ui.see("No password at hand?");
  expect(ui.faults).toEqual([]);
  await ui.page.close();
});

test.each([
  ["XQuery", "<sum>{ 6 * 7 }</sum>", "<sum>42</sum>"],
  ["XQuery", 'map:entry("id", 18446744073709551615)', '"id": 18446744073709551615'],
  ["JavaScript", "({ sum: 6 * 7 })", '"sum": 42'],
])("%s runs from the keyboard: %s", async (language, code, shown) => {
  const ui = open();
  await ui.click("New query");
  await ui.click(language);
  await ui.run(code);
  await ui.see(shown, ui.result);
  await ui.see(/^1 item · [\d.]+ m?s$/);
});

test.each([
  ["JavaScript", "1;\n  missing.name", "missing.name"],
  ["XQuery", "1,\n  no-such(2)", "no-such"],
])("an error in %s is marked at its place", async (language, code, marked) => {
  const ui = open();
  await ui.click(language);
  await ui.run(code);
  await ui.see("line 2, column 3", ui.result);
  expect(await ui.page.locator(".cm-lintRange-error:visible").allInnerTexts()).toSatisfy(
    (parts: string[]) => parts.join("") === marked,
  );
});

test("points and GeoJSON go on the map, and a list of two numbers does not", async () => {
  const ui = open();
  await ui.run('cts:point(10, 20), map:entry("coordinates", (170, 5)), map:entry("sizes", (1, 2))');
  await ui.see(/^3 items/);
  await ui.click("Map");
  await ui.see(/^2 places/);
  await ui.click("Tree");
});

test("XQuery's words are coloured by their part, not their spelling", async () => {
  const ui = open();
  await ui.write(
    'for $a in /for[b < 1] (: (: if :) if :) order by $a descending\nreturn\n<if c="{ count($a) }">it\'s {$a}</if>',
  );
  const coloured = (kind: string) => ui.editor().locator(`.code-${kind}`).allInnerTexts();
  await expect.poll(() => coloured("keyword")).toEqual(["for", "in", "order", "by", "descending", "return"]);
  expect(await coloured("tag")).toEqual(["<if", ">", "</if>"]);
  expect(await coloured("function")).toEqual(["count"]);
});

test("functions are completed, and explained under the pointer", async () => {
  const ui = open();
  await ui.write("xdmp:document-ins");
  await ui.page.keyboard.type("e");
  await ui.page.getByRole("option", { name: "xdmp:document-insert" }).click();
  expect(await ui.editor().innerText()).toBe("xdmp:document-insert()");
  await ui.editor().getByText("xdmp:document-insert").hover();
  await ui.see(/^\(\$uri as xs:string/);
});

test("cancelling from the keyboard stops an update before it commits", async () => {
  const ui = open();
  await ui.run(
    'xdmp:lock-for-update("/slow.xml"), xdmp:log("slow has begun"), xdmp:sleep(300000), xdmp:document-insert("/slow.xml", <slow/>)',
  );
  await expect.poll(() => server.stderr, PATIENCE).toContain("slow has begun");
  await ui.page.keyboard.press("Control+.");
  await ui.see("What had been committed stays");
  // This would wait for the lock if the update were still running.
  expect(await server.query('xdmp:lock-for-update("/slow.xml"), doc-available("/slow.xml")')).toEqual([
    "false",
  ]);
});

test("the database, the tabs and the history survive a reload", async () => {
  const ui = open();
  await ui.page.getByLabel("Database").selectOption("Modules");
  await ui.write("xdmp:database-name(xdmp:database())");
  await ui.page.reload();
  await ui.click("Run");
  await ui.see("Modules", ui.result);
  await ui.click("History");
  await ui.click(/<sum>/, ui.dialog);
  await expect.poll(() => ui.editor().innerText()).toBe("<sum>{ 6 * 7 }</sum>");
  await ui.page.getByLabel("Database").selectOption("Documents");
});

test("a million items come in one run, and a page of them is drawn", async () => {
  const ui = open();
  await ui.run("(1 to 1000000) ! (. * 2)");
  await ui.see(/^1,000,000 items/);
  await ui.page.getByLabel("Page", { exact: true }).fill("10000");
  await ui.page.keyboard.press("Enter");
  await ui.see(/^2000000$/, ui.result);
  expect(await ui.result.getByRole("listitem").count()).toBe(100);
});

test("the batch example queues its own next batch", async () => {
  const ui = open();
  await ui.click("Examples");
  await ui.click(/Batch job/);
  await ui.see(/^5 items/);
  await expect
    .poll(async () => Number(await server.query("count(/plot/next-cut)")), PATIENCE)
    .toBeGreaterThanOrEqual(500);
});
