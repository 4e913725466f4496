import { realpathSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { scratchFolders } from "../support/files.ts";
import { standInMachine, writeIn, writeProject } from "../support/setup.ts";

const scratch = scratchFolders();

function clone(options) {
  const folder = realpathSync(scratch());
  const [machine, project] = [standInMachine(folder, options), join(folder, "clone")];
  writeProject(project);
  writeIn(project, "package-lock.json", "");
  const start = async (...args) => ({
    ...(await machine.node(join(project, "scripts/run.js"), "start", ...args)),
    calls: machine.calls(),
  });
  return { folder, project, start };
}

describe.skipIf(process.platform === "win32")("npm start", () => {
  test("passes on arguments, the folder and the exit code, and keeps standard output for the command", async () => {
    const { folder, start } = clone();
    const { stdout, status, calls } = await start("cover", "a b.tif", "--json");
    expect(JSON.parse(stdout)).toEqual([join(folder, "bin"), "cover", "a b.tif", "--json"]);
    expect(status).toBe(2);
    expect(calls).toEqual([
      expect.stringMatching(/^npm ci --ignore-scripts/),
      expect.stringMatching(/^pre-gyp install --fallback-to-build=false/),
      expect.stringMatching(/compile$/),
    ]);
  });

  test("does again only what a change calls for", async () => {
    const { project, start } = clone();
    await start("models");
    expect((await start("models")).calls).toEqual([]);
    writeIn(project, "src/a.ts", "// edited");
    expect((await start("models")).calls).toEqual([expect.stringMatching(/compile$/)]);
    writeIn(project, "package-lock.json", "{}");
    expect((await start("models")).calls).toHaveLength(3);
  });

  test("with no download, compiles only against a GDAL that is already built", async () => {
    const { calls } = await clone({ downloadWorks: false, hasGdal: true }).start("models");
    expect(calls[2]).toMatch(/^pre-gyp rebuild --shared_gdal=true/);
  });

  test("with no GDAL to be had, says what to install and compiles nothing", async () => {
    const { status, stderr, calls } = await clone({ downloadWorks: false }).start("models");
    expect(status).toBe(1);
    expect(stderr).toMatch(/GDAL is missing.*micromamba/);
    expect(calls).toHaveLength(2);
  });

  test.skipIf(process.platform !== "linux")("with no display, says so and serves the page", async () => {
    const { stdout, stderr } = await clone().start();
    expect(stderr).toContain("there is no display");
    expect(JSON.parse(stdout).at(-1)).toBe("serve");
  });
});
