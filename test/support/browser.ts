import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import type { AxeResults } from "axe-core";
import { type Browser, chromium, type Locator, type Page } from "playwright-core";
import { findProgram } from "./sql-servers.ts";

const AXE = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");

export const CHROMIUM = ["chromium", "chromium-browser", "google-chrome"].map(findProgram).find(Boolean);

export function launchBrowser(): Promise<Browser> {
  if (!CHROMIUM) throw new Error("Chromium is not on PATH: apt-get install chromium");
  // Without a graphics card, emulating one costs more than drawing plainly.
  return chromium.launch({
    executablePath: CHROMIUM,
    args: ["--disable-gpu", "--disable-software-rasterizer"],
  });
}

/** The console, as a user works it. */
export class ConsolePage {
  readonly page: Page;
  /** Uncaught errors, and whatever the content security policy has refused. */
  readonly faults: string[] = [];

  private constructor(page: Page) {
    this.page = page;
    page.on("pageerror", (error) => this.faults.push(String(error.stack)));
    page.on(
      "console",
      (message) => /Content Security Policy/i.test(message.text()) && this.faults.push(message.text()),
    );
  }

  static async open(browser: Browser, url: string): Promise<ConsolePage> {
    const page = await browser.newPage({ viewport: { width: 1360, height: 850 }, reducedMotion: "reduce" });
    const opened = new ConsolePage(page);
    await page.goto(url);
    return opened;
  }

  get result(): Locator {
    return this.page.getByRole("region", { name: "Result" });
  }

  get dialog(): Locator {
    return this.page.getByRole("dialog").last();
  }

  editor(name = "Query text"): Locator {
    return this.page.getByRole("textbox", { name, exact: true });
  }

  async click(name: string | RegExp, within: Page | Locator = this.page): Promise<void> {
    await within.getByRole("button", { name, exact: true }).first().click();
  }

  async see(text: string | RegExp, within: Page | Locator = this.page): Promise<void> {
    await within.getByText(text).filter({ visible: true }).first().waitFor();
  }

  async go(title: string): Promise<void> {
    await this.page.getByRole("navigation", { name: "Pages" }).getByRole("link", { name: title }).click();
    await this.page
      .getByRole("heading", { name: title, exact: true, level: 1 })
      .waitFor({ state: "attached" });
  }

  /** Replaces an editor's text. */
  async write(text: string, name?: string): Promise<void> {
    await this.editor(name).focus();
    await this.page.keyboard.press("Control+a");
    // Typing over a selection makes Chromium try to keep its colour in a style attribute, which the policy refuses.
    await this.page.keyboard.press("Delete");
    await this.page.keyboard.insertText(text);
  }

  /** Runs a query from the keyboard, and does not wait for it. */
  async run(code: string): Promise<void> {
    await this.write(code);
    await this.page.keyboard.press("Control+Enter");
  }

  /** Fills in the fields of the open dialog by their labels, and presses its button. */
  async submit(fields: Record<string, string>, action: string): Promise<void> {
    for (const [label, value] of Object.entries(fields))
      await this.dialog.getByLabel(label, { exact: true }).fill(value);
    await this.click(action, this.dialog);
  }

  /** What axe-core finds serious or critical. */
  async barriers(): Promise<string[]> {
    if (!(await this.page.evaluate("'axe' in window"))) await this.page.evaluate(AXE);
    const { violations } = await this.page.evaluate<AxeResults>("axe.run({ resultTypes: ['violations'] })");
    return violations
      .filter(({ impact }) => impact === "serious" || impact === "critical")
      .flatMap(({ id, nodes }) =>
        nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`),
      );
  }
}

/** The link that `coppice serve` has printed. */
export function signInLink(output: string): string {
  return /http\S+#token=\S+/.exec(output)![0];
}
