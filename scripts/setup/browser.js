import { existsSync } from "node:fs";
import { join } from "node:path";
import { findProgram, root, say, succeeds } from "./shell.js";

const DOWNLOAD_LIMIT_MS = 5 * 60_000;

/** The Chromium, Chrome or Edge that tests drive. `ORTHOCOVER_BROWSER` names another. */
export async function findBrowser() {
  if (process.env.ORTHOCOVER_BROWSER) return process.env.ORTHOCOVER_BROWSER;
  const { chromium } = await import("playwright-core");
  const programFolders = [process.env.ProgramFiles, process.env["ProgramFiles(x86)"]].flatMap((each) => each ?? []);
  return [
    findProgram("chromium", "chromium-browser", "google-chrome", "microsoft-edge") ?? "",
    ...["Chromium", "Google Chrome", "Microsoft Edge"].map((app) => `/Applications/${app}.app/Contents/MacOS/${app}`),
    ...programFolders.map((folder) => join(folder, "Google/Chrome/Application/chrome.exe")),
    ...programFolders.map((folder) => join(folder, "Microsoft/Edge/Application/msedge.exe")),
    chromium.executablePath(),
  ].find(existsSync);
}

/** Gets a browser if there is none: Debian's in a container, where we are root, and Playwright's elsewhere. */
export async function ensureBrowser() {
  if (await findBrowser()) return true;
  say("installing Chromium for the tests of the window");
  if (process.getuid?.() === 0 && findProgram("apt-get")) {
    const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
    succeeds("apt-get", ["update", "-qq"]);
    succeeds("apt-get", ["install", "-qqy", "--no-install-recommends", "chromium"], { env });
  } else {
    const playwright = join(root, "node_modules", "playwright-core", "cli.js");
    succeeds(process.execPath, [playwright, "install", "--no-shell", "chromium"], { timeout: DOWNLOAD_LIMIT_MS });
  }
  return Boolean(await findBrowser());
}
