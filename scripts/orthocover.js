#!/usr/bin/env node
// The `orthocover` command. It sets up what is missing, then runs the built command line on the Node that GDAL fits.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { builtCli, ensureBuilt } from "./setup/build.js";
import { ensureInstalled } from "./setup/install.js";
import { handOver, reportingSetupErrors } from "./setup/shell.js";
import { ensureUserCopy, isInstalledPackage } from "./setup/user-copy.js";

await reportingSetupErrors(async () => {
  if (isInstalledPackage) return import(pathToFileURL(join(ensureUserCopy(), "scripts", "orthocover.js")).href);
  const { node } = ensureInstalled();
  ensureBuilt();
  if (node === process.execPath) return import(pathToFileURL(builtCli).href);
  return process.exit(await handOver(node, [builtCli, ...process.argv.slice(2)], process.cwd()));
});
