// gdal-async's own install script compiles all of GDAL, for an hour or more, when its download fails.
// These routes replace it: the download alone, or its small binding compiled against a GDAL that is already built.
import { cpSync, existsSync, readdirSync, renameSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { cache, findProgram, root, say, SetupError, succeeds } from "./shell.js";

const NODE_VERSION = "24.16.0";
const GDAL_VERSION = "3.12.3";
const DOWNLOAD_LIMIT_MS = 5 * 60_000;

const toolchain = join(cache, `toolchain-node${NODE_VERSION}-gdal${GDAL_VERSION}`);
const cachedBinding = `${toolchain}-binding`;
const gdalPackage = join(root, "node_modules", "gdal-async");
const binding = join(gdalPackage, "lib", "binding");

/** @type {import("./shell.js").Runtime} */
export const condaRuntime = {
  node: join(toolchain, "bin", "node"),
  variables: {
    PROJ_DATA: join(toolchain, "share", "proj"),
    GDAL_DATA: join(toolchain, "share", "gdal"),
    PROJ_NETWORK: "OFF",
  },
};

/**
 * @param {string} node
 * @param {string[]} args
 * @param {import("node:child_process").SpawnSyncOptions} [options]
 */
function installBinding(node, args, options) {
  const preGyp = createRequire(join(gdalPackage, "package.json")).resolve("@mapbox/node-pre-gyp/bin/node-pre-gyp");
  return (
    succeeds(node, [preGyp, ...args, "--loglevel=error"], { cwd: gdalPackage, ...options }) &&
    succeeds(node, ["--require", "gdal-async", "--eval", "0"])
  );
}

export function downloadBinding() {
  say("downloading GDAL");
  // The same switch in an .npmrc would turn the download into the long compilation.
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/build.from.source/i.test(name)));
  const args = ["install", "--fallback-to-build=false", "--update-binary"];
  const done = installBinding(process.execPath, args, { env, timeout: DOWNLOAD_LIMIT_MS, stdio: "ignore" });
  if (!done) say(`no prebuilt GDAL could be had for Node ${process.versions.node} on this machine`);
  return done;
}

/**
 * Compiles against the GDAL whose gdal-config is first on the PATH.
 * @param {string} node
 * @param {string[]} [args]
 * @param {Record<string, string>} [variables]
 */
export function compileBinding(node, args = [], variables = {}) {
  say("compiling GDAL's binding, which takes a few minutes, once");
  const options = { env: { ...process.env, ...variables, MAKEFLAGS: "--silent" } };
  if (!installBinding(node, ["rebuild", "--shared_gdal=true", ...args, "-j", "max"], options)) {
    throw new SetupError("GDAL's binding did not compile: see above. It needs a C++ compiler, make and python3.");
  }
}

/** A package's record is written once all its files are in place. */
function hasToolchain() {
  const records = join(toolchain, "conda-meta");
  const installed = existsSync(records) ? readdirSync(records) : [];
  return ["nodejs-", "libgdal-core-"].every((name) => installed.some((record) => record.startsWith(name)));
}

export function hasCondaBinding() {
  return hasToolchain() && existsSync(cachedBinding);
}

/** Node and GDAL from conda-forge, in the user's cache. False if they cannot be had. */
export function getToolchain() {
  if (hasToolchain()) return true;
  const conda = process.platform !== "win32" && findProgram("micromamba", "mamba", "conda");
  if (!conda) return false;
  say(`installing Node ${NODE_VERSION} and GDAL ${GDAL_VERSION} from conda-forge into ${toolchain}`);
  for (const unfinished of [toolchain, cachedBinding]) rmSync(unfinished, { recursive: true, force: true });
  const packages = [`nodejs=${NODE_VERSION}`, `libgdal-core=${GDAL_VERSION}`];
  return succeeds(conda, ["create", "-qy", "-p", toolchain, "--override-channels", "-c", "conda-forge", ...packages]);
}

export function installCondaBinding() {
  if (existsSync(cachedBinding)) return cpSync(cachedBinding, binding, { recursive: true });
  // Under npm, a nodedir in the user's .npmrc arrives as this variable, which node-gyp prefers to its flag.
  const variables = { npm_config_nodedir: toolchain, LDFLAGS: `-Wl,-rpath,${join(toolchain, "lib")}` };
  compileBinding(condaRuntime.node, [`--nodedir=${toolchain}`], variables);
  const unfinished = `${cachedBinding}.${process.pid}`;
  cpSync(binding, unfinished, { recursive: true });
  if (existsSync(cachedBinding)) rmSync(unfinished, { recursive: true });
  else renameSync(unfinished, cachedBinding);
}
