import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { chromium } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { findBrowser } from "../../scripts/setup/browser.js";
import { startEngine } from "./server.ts";

const executablePath = await findBrowser();

/** For `skipIf`. Under CI, a missing browser fails the test instead. */
export const noBrowser = !executablePath && !process.env.CI;

/**
 * Call once in a `describe`. Gives a function that starts `orthocover serve ARGS` and opens its page, for one test.
 * The page is the build in `out/renderer`, or in `ORTHOCOVER_PAGE`. The test fails on an error in the page's console,
 * and on any request that leaves the engine.
 */
export function appInBrowser() {
  let browser;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath, args: ["--enable-unsafe-swiftshader"] });
  });
  afterAll(() => browser?.close());

  return async (...args) => {
    const engine = await startEngine(...args);
    const page = await browser.newPage({ viewport: { width: 1366, height: 768 }, reducedMotion: "reduce" });
    page.setDefaultTimeout(90_000);
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.stack));
    // The browser logs each refused command, which tests of bad input expect.
    page.on(
      "console",
      (line) => line.type() === "error" && !/status of 4/.test(line.text()) && faults.push(line.text()),
    );
    page.on("request", (request) => request.url().includes(new URL(engine.url).host) || faults.push(request.url()));
    onTestFinished(async ({ task }) => {
      const seen = [...faults];
      if (task.result?.state === "fail")
        console.log("The page said:", await page.locator(".callout").allTextContents());
      await page.close();
      await engine.stop();
      expect(seen).toEqual([]);
    });
    await page.goto(engine.url);
    return { page, engine };
  };
}

export const click = (page, name) => page.getByRole("button", { name, exact: true }).click();

/** Answers the file picker that is open. */
export async function pickFile(page, path) {
  const field = page.getByLabel(/name or path/i);
  await field.fill(path);
  await field.press("Enter");
  await field.waitFor({ state: "detached" });
}

export const nextFrames = (page) =>
  page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));

/** Answers a dialog that saves a file or exports to a folder. Gives the path. */
export async function saveTo(page, button, path) {
  await click(page, button);
  const field = page.getByLabel(/^(Save as|Folder)$/);
  await field.fill(path);
  await field.press("Enter");
  await page.locator(".callout.success", { hasText: path }).waitFor();
  return path;
}

/** Waits until every map has drawn all that it has been given. */
export async function mapsDrawn(page) {
  await page.locator(".map").first().waitFor();
  await nextFrames(page);
  await page.waitForFunction(() => !document.querySelector(".map[aria-busy=true]"));
}

/** What axe finds wrong with the page as it is, in light and in dark. */
export async function accessibilityFaults(page) {
  await page.evaluate(readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8"));
  const faults = [];
  for (const colorScheme of ["dark", "light"]) {
    // Only colours differ between the two.
    const runOnly = colorScheme === "dark" ? ["color-contrast"] : undefined;
    await page.emulateMedia({ colorScheme });
    const { violations } = await page.evaluate((options) => window.axe.run(options), {
      runOnly,
      resultTypes: ["violations"],
    });
    faults.push(...violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${colorScheme}, ${id}: ${html}`)));
  }
  return faults;
}
