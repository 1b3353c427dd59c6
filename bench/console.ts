// How long the console's page is ever kept from answering, while it is given very large things.
import { ConsolePage, launchBrowser, signInLink } from "../test/support/browser.ts";
import { TestServer } from "../test/support/server.ts";
import { printRow } from "./table.ts";

interface Case {
  readonly name: string;
  readonly prepare?: (server: TestServer) => Promise<unknown>;
  readonly work: (ui: ConsolePage, server: TestServer) => Promise<void>;
}

/** The browser reports each task of its main thread that takes over 50 ms. */
const WATCH = `
  window.longest = 0;
  new PerformanceObserver((list) => {
    for (const { duration } of list.getEntries()) longest = Math.max(longest, duration);
  }).observe({ type: "longtask" })`;

function cases(scaled: (size: number) => number): Case[] {
  const million = scaled(1_000_000);
  const readings = `(1 to ${scaled(400_000)}) ! <reading celsius="{ . }">ok</reading>`;
  const views = async (ui: ConsolePage, code: string, count: number) => {
    await ui.run(code);
    await ui.page
      .getByRole("status")
      .and(ui.page.locator("[aria-busy=false]"))
      .getByText(`${count.toLocaleString("en")} item`)
      .waitFor();
    for (const view of ["Table", "Chart", "Map", "Tree"]) {
      await ui.click(view);
      await ui.page.locator(".loading").waitFor({ state: "hidden" });
    }
  };
  return [
    { name: "a million numbers", work: (ui) => views(ui, `1 to ${million}`, million) },
    {
      name: "a million elements",
      work: (ui) =>
        views(ui, `(1 to ${million}) ! <p lat="{ . mod 80 }" lon="{ . mod 173 }"><n>{ . }</n></p>`, million),
    },
    {
      name: "a 15 MB item",
      prepare: (server) => server.query(`xdmp:document-insert("/large.xml", <all>{ ${readings} }</all>)`),
      work: (ui) => views(ui, 'doc("/large.xml")', 1),
    },
    {
      name: "editing a 15 MB document",
      async work(ui, server) {
        await ui.page.goto(`${server.url}/console/#/documents?uri=/large.xml`);
        await ui.editor("Document text").press("Control+End");
        await ui.page.keyboard.type("\t \t ");
        await ui.click("Save");
        await ui.see(/^Saved$/);
      },
    },
    {
      name: "a million queued tasks",
      async prepare(server) {
        await server.fetch("/coppice/v1/tasks/pause", { method: "POST" });
        await server.query(`for $n in 1 to ${million} return xdmp:spawn("idle.xqy")`);
      },
      async work(ui) {
        await ui.go("Tasks");
        await ui.see(`${million.toLocaleString("en")} waiting`);
        await ui.click("Next page");
        await ui.see("Page 2");
        await ui.click("Resume");
        await ui.see(/^0 waiting/);
      },
    },
  ];
}

export async function consoleUnderLoad(scaled: (size: number) => number): Promise<void> {
  const server = new TestServer({ args: ["--root", "."], files: { "idle.xqy": "()" } });
  const browser = await launchBrowser();
  try {
    await server.create();
    const ui = await ConsolePage.open(browser, signInLink(server.stdout));
    ui.page.setDefaultTimeout(300_000);
    await ui.editor().waitFor();
    await ui.page.evaluate(WATCH);
    printRow("console", "whole s", "pause ms");
    for (const { name, prepare, work } of cases(scaled)) {
      await prepare?.(server);
      await ui.page.evaluate("longest = 0");
      const start = performance.now();
      await work(ui, server);
      const longest = await ui.page.evaluate<number>("longest");
      printRow(
        name,
        ((performance.now() - start) / 1000).toFixed(1),
        longest ? longest.toFixed(0) : "under 50",
      );
    }
  } finally {
    await browser.close();
    await server.remove();
  }
}
