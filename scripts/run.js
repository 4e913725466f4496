// Behind npm's scripts and .ci/. Plain JavaScript with no packages: it runs first, on Node 20 or later.
import { dirname, join } from "node:path";
import { ensureBrowser } from "./setup/browser.js";
import { builtCli, ensureBuilt } from "./setup/build.js";
import { ensureInstalled } from "./setup/install.js";
import { handOver, reportingSetupErrors, root, say, SetupError } from "./setup/shell.js";
import { openWindow } from "./setup/window.js";

// npm runs its scripts at the top of the project, but the user's paths start from where they typed.
const userFolder = process.env.INIT_CWD ?? process.cwd();

/** @param {string} text */
const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;

/** @type {Record<string, (runtime: import("./setup/shell.js").Runtime, args: string[]) => Promise<number> | number>} */
const actions = {
  setup: () => 0,

  env({ node, variables }) {
    console.log(`export PATH=${quoted(dirname(node))}:${quoted(join(root, "node_modules", ".bin"))}:"$PATH"`);
    for (const [name, value] of Object.entries(variables)) console.log(`export ${name}=${quoted(value)}`);
    return 0;
  },

  async start({ node }, args) {
    if (args.length > 0) return handOver(node, [builtCli, ...args], userFolder);
    const window = await openWindow(node, userFolder);
    if ("exitCode" in window) return window.exitCode;
    say(`${window.obstacle}, so the same interface is served instead. Open this address in a browser:`);
    return handOver(node, [builtCli, "serve"], userFolder);
  },

  async test({ node }, args) {
    const hasBrowser = await ensureBrowser();
    const cure = "Install Chromium, Chrome or Edge, or name one in ORTHOCOVER_BROWSER.";
    if (!hasBrowser && process.env.CI) throw new SetupError(`the tests of the window need a browser. ${cure}`);
    const exitCode = await handOver(node, [join(root, "node_modules", "vitest", "vitest.mjs"), "run", ...args], root);
    if (!hasBrowser) say(`the tests of the window (test/e2e) were SKIPPED for want of a browser. ${cure}`);
    return exitCode;
  },

  bench: ({ node }, args) => handOver(node, [join(root, "bench", "run.ts"), ...args], root),

  installer: ({ node }, args) => handOver(node, [join(root, "scripts", "make-installer.ts"), ...args], root),
};

await reportingSetupErrors(async () => {
  const [action, ...args] = process.argv.slice(2);
  if (!Object.hasOwn(actions, action)) throw new SetupError(`give one of: ${Object.keys(actions).join(", ")}.`);
  const runtime = ensureInstalled();
  if (action !== "env") ensureBuilt();
  process.exit(await actions[action](runtime, args));
});
