import type { Browser } from "playwright-core";
import { afterAll, afterEach, beforeAll, beforeEach, expect } from "vitest";
import { CHROMIUM, ConsolePage, launchBrowser, signInLink } from "../support/browser.ts";
import type { TestServer } from "../support/server.ts";

const isMissing = !CHROMIUM && process.env.CI !== "true";

/** One window for the tests of a file, signed in by the server's link. A test fails if the page has had a fault. */
export function sharedConsole(server: TestServer): () => ConsolePage {
  let browser: Browser | undefined;
  let ui: ConsolePage | undefined;
  beforeAll(async () => {
    if (isMissing) return;
    browser = await launchBrowser();
    ui = await ConsolePage.open(browser, signInLink(server.stdout));
  });
  beforeEach(({ skip }) => skip(isMissing, "Chromium is not installed"));
  afterEach(() => expect(ui?.faults.splice(0) ?? []).toEqual([]));
  afterAll(() => browser?.close());
  return () => ui!;
}
