import { createRequire } from "node:module";
import { join } from "node:path";
import { handOver, root, succeeds } from "./shell.js";

const DOWNLOAD_LIMIT_MS = 10 * 60_000;
const START_MS = 10_000;

/**
 * Opens the desktop app and waits for it to close.
 * @param {string} node The Node that is to run the engine.
 * @param {string} cwd
 * @returns {Promise<{ exitCode: number } | { obstacle: string }>}
 */
export async function openWindow(node, cwd) {
  if (process.platform === "linux" && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) {
    return { obstacle: "there is no display" };
  }
  const installer = join(root, "node_modules", "electron", "install.js");
  if (!succeeds(node, [installer], { timeout: DOWNLOAD_LIMIT_MS })) {
    return { obstacle: "Electron's binary could not be downloaded" };
  }
  // Editors that are built on Electron leave this in their terminals.
  delete process.env.ELECTRON_RUN_AS_NODE;
  process.env.ORTHOCOVER_NODE = node;
  const started = Date.now();
  const exitCode = await handOver(String(createRequire(import.meta.url)("electron")), [root], cwd);
  const interrupted = exitCode === 130 || exitCode === 143;
  const failedToStart = exitCode !== 0 && !interrupted && Date.now() - started < START_MS;
  return failedToStart ? { obstacle: "Electron could not start" } : { exitCode };
}
