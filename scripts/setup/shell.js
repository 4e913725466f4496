import { spawn, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { constants, homedir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

/** @typedef {{ node: string, variables: Record<string, string> }} Runtime A Node, and what its GDAL needs. */

export const root = fileURLToPath(new URL("../..", import.meta.url));

export const cache = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "orthocover");

/** The set-up cannot go on. The message says what to do. */
export class SetupError extends Error {}

/**
 * Standard output belongs to the command that the set-up is for.
 * @param {string} message
 */
export function say(message) {
  console.error(`orthocover: ${message}`);
}

/** @param {() => Promise<unknown>} work */
export async function reportingSetupErrors(work) {
  try {
    await work();
  } catch (error) {
    if (!(error instanceof SetupError)) throw error;
    say(error.message);
    process.exit(1);
  }
}

/** @param {string[]} names */
export function findProgram(...names) {
  const folders = (process.env.PATH ?? "").split(delimiter).filter(Boolean);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

/**
 * Makes a runtime the one that every program started from here gets.
 * @param {Runtime} runtime
 */
export function activate({ node, variables }) {
  // Through process.env, since on Windows a copy of it would hold both Path and PATH.
  process.env.PATH = dirname(node) + delimiter + process.env.PATH;
  // PostGIS and OSGeo4W set this for their own PROJ, and gdal-async would then not use the data that fits it.
  delete process.env.PROJ_LIB;
  Object.assign(process.env, variables);
}

/**
 * Runs a step of the set-up, and tells whether it worked.
 * @param {string} program
 * @param {string[]} args
 * @param {import("node:child_process").SpawnSyncOptions} [options]
 */
export function succeeds(program, args, options) {
  return spawnSync(program, args, { cwd: root, stdio: ["ignore", 2, 2], ...options }).status === 0;
}

/**
 * On Windows npm is a batch file, which only a shell can start.
 * @param {string} args
 */
export function npm(args) {
  if (!succeeds(`npm ${args}`, [], { shell: true })) throw new SetupError(`\`npm ${args}\` failed: see above.`);
}

/**
 * Hands the terminal to a program.
 * @param {string} program
 * @param {string[]} args
 * @param {string} cwd
 * @returns {Promise<number>} Its exit code.
 */
export function handOver(program, args, cwd) {
  const child = spawn(program, args, { cwd, stdio: "inherit" });
  // A terminal sends Ctrl+C to the child as well, and twice would mean "stop without tidying up".
  process.on("SIGINT", () => process.stdin.isTTY || child.kill("SIGINT"));
  process.on("SIGTERM", () => child.kill("SIGTERM"));
  return new Promise((resolve, reject) => {
    child.on("error", reject);
    child.on("exit", (code, signal) => resolve(signal ? 128 + constants.signals[signal] : (code ?? 1)));
  });
}
