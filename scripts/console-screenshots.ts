// Photographs every page of the console in both themes, wide and narrow, and has axe-core check each.
//   npm run screenshots -- FOLDER [PATTERN [--no-axe]]
import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { ConsolePage, launchBrowser, signInLink } from "../test/support/browser.ts";
import { TestServer } from "../test/support/server.ts";

const [folder = ".cache/screenshots", pattern = "", ...flags] = process.argv.slice(2);
const SIZES = { narrow: { width: 390, height: 800 }, wide: { width: 1360, height: 850 } };

const server = new TestServer({
  users: { ranger: ["rest-reader"], forester: ["rest-writer", "manage-user"] },
});

/** Each tour starts on the query page, and `shoot` takes one picture in every theme and size. */
type Tour = (ui: ConsolePage, shoot: (name: string) => Promise<void>) => Promise<void>;

async function openExample(ui: ConsolePage, title: RegExp): Promise<void> {
  await ui.click("Examples");
  await ui.click(title, ui.dialog);
  await ui.dialog.waitFor({ state: "detached" });
  await ui.see(/^\d+ items · /);
}

const TOURS: Record<string, Tour> = {
  async query(ui, shoot) {
    await ui.see("Welcome to coppice");
    await shoot("welcome");
    await openExample(ui, /Weather/);
    await ui.see("Natural Earth");
    await shoot("map");
    for (const view of ["Tree", "Table", "Plan"]) {
      await ui.click(view);
      await shoot(view.toLowerCase());
    }
    await ui.click("New query");
    await shoot("empty");
    await ui.run('doc("/examples/weather/Oslo.xml")//reading');
    await ui.click("Chart");
    await shoot("chart");
    await ui.click("Tree");
    await ui.run("for $plot in /plot\nwhere $plot/rotation > 10\nreturn xdmp:node-url($plot)");
    await ui.see("XDMP-UNDFUN");
    await shoot("error");
    await ui.click("JavaScript");
    await ui.run(
      "const uris = cts.uris().toArray();\n\n({ count: uris.length, first: uris.slice(0, 3), note: null });\n",
    );
    await ui.see('"count"');
    await ui.page.keyboard.type("xdmp.docum");
    await ui.see("xdmp.documentDelete");
    await shoot("completion");
    await ui.click("History");
    await shoot("history");
    await ui.page.keyboard.press("Escape");
  },
  async tasks(ui, shoot) {
    await openExample(ui, /Batch job/);
    await shoot("bars");
    await ui.click("New query");
    await ui.run(
      'xdmp:spawn-function(function () { error(xs:QName("NO-ACCESS"), "The gate to plot 7 is locked") })',
    );
    await ui.see("0 items");
    await openExample(ui, /Task priorities/);
    await ui.go("Tasks");
    await ui.see("Done: cut");
    await ui.page.waitForTimeout(8000);
    await shoot("status");
    await ui.page.getByRole("log").scrollIntoViewIfNeeded();
    await shoot("queue");
    await ui.click("Failed");
    await ui.see("NO-ACCESS: ", ui.page.getByRole("table"));
    await ui.click(/Inspect task/);
    await shoot("inspector");
    await ui.page.keyboard.press("Escape");
    await server.fetch("/coppice/v1/tasks/cancel", { json: { all: true } });
  },
  async documents(ui, shoot) {
    await server.query(
      'xdmp:document-insert("/examples/orders/4.json", object-node { "work": "clear the track", "plots": array-node { 4, 7 } })',
    );
    await openExample(ui, /Weather/);
    await ui.go("Documents");
    await ui.page.getByRole("link", { name: /^\/examples/ }).click();
    await shoot("directories");
    await ui.page.getByRole("link", { name: /example-weather/ }).click();
    await shoot("collection");
    await ui.page.getByRole("link", { name: /Tórshavn/ }).click();
    await ui.see("Permissions");
    await shoot("document");
    await ui.page.goto(`${server.url}/console/#/documents?uri=/examples/orders/4.json`);
    await ui.editor("Document text").waitFor();
    await shoot("json");
    await ui.go("Documents");
    await server.query(
      'xdmp:document-insert("/notes/1.xml", <note>Cut the hazel before the sap rises, and leave the oak.</note>)',
    );
    await ui.page.getByLabel("Search the text").fill("hazel");
    await ui.see(/\d match/);
    await shoot("search");
    await ui.page.locator("[type=file]").setInputFiles("examples/woodland/rotations.xml");
    await shoot("upload");
    await ui.page.keyboard.press("Escape");
  },
  async mrsql(ui, shoot) {
    execFileSync(process.execPath, ["examples/timber/create.mjs"]);
    await ui.go("MR SQL");
    await shoot("empty");
    await ui.click("Add a connection");
    await shoot("connection");
    await ui.submit(
      { Name: "timber", URL: `sqlite:${join(process.cwd(), "examples/timber/timber.db")}` },
      "Add",
    );
    await ui.write("select species, felled, tonnes\nfrom loads\nwhere felled >= ?", "Query");
    await ui.write('["2026-01-01"]', "Parameters");
    await ui.write("row => emit(row.species, row.tonnes)", "Map");
    await ui.write("(species, tonnes) =>\n  tonnes.reduce((sum, next) => sum + next)", "Reduce");
    await ui.click("Run");
    await ui.see("chestnut");
    await shoot("job");
  },
  async admin(ui, shoot) {
    await openExample(ui, /Weather/);
    await ui.go("Databases");
    await shoot("databases");
    await ui.go("Indexes");
    await ui.click("Add an index");
    await shoot("index-form");
    await ui.submit({ "Element or JSON property": "celsius" }, "Add");
    await ui.see(/^ready$/);
    await shoot("indexes");
    await ui.go("Task server");
    await shoot("task-server");
    await ui.go("Users and roles");
    await shoot("security");
    await ui.click("New role");
    await shoot("role-form");
    await ui.page.keyboard.press("Escape");
  },
  async session(ui, shoot) {
    await ui.click("Sign out");
    await ui.see("No password at hand?");
    await shoot("sign-in");
  },
};

async function photograph(ui: ConsolePage, name: string): Promise<void> {
  await ui.page.locator(".state.loading:visible").first().waitFor({ state: "hidden" });
  for (const [size, viewport] of Object.entries(SIZES)) {
    await ui.page.setViewportSize(viewport);
    for (const colorScheme of ["dark", "light"] as const) {
      await ui.page.emulateMedia({ colorScheme });
      await ui.page.waitForTimeout(250);
      await ui.page.screenshot({
        path: join(folder, `${name}-${size}-${colorScheme}.png`),
        caret: "initial",
      });
      if (!flags.includes("--no-axe"))
        ui.faults.push(...(await ui.barriers()).map((found) => `${name}, ${size}, ${colorScheme}: ${found}`));
    }
  }
}

mkdirSync(folder, { recursive: true });
await server.create();
const browser = await launchBrowser();
try {
  const ui = await ConsolePage.open(browser, signInLink(server.stdout));
  try {
    for (const [name, tour] of Object.entries(TOURS).filter(([name]) => name.match(pattern))) {
      await ui.go("Query");
      await tour(ui, (scene) => photograph(ui, `${name}-${scene}`));
    }
  } catch (error) {
    await ui.page.screenshot({ path: join(folder, "failure.png") });
    ui.faults.push(String(error));
  }
  for (const fault of ui.faults) console.error(fault);
  process.exitCode = ui.faults.length > 0 ? 1 : 0;
} finally {
  await browser.close();
  await server.remove();
}
