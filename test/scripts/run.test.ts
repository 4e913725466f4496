import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, realpathSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { root, scratchFolders } from "../support/files.ts";

const scratch = scratchFolders();

/** A clone whose npm, node-pre-gyp and command line are stand-ins that note what they were asked. */
function clone({ downloadWorks, hasGdal = false }) {
  const folder = realpathSync(scratch());
  const write = (path, text) => {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text, { mode: 0o755 });
  };
  cpSync(join(root, "scripts"), join(folder, "scripts"), { recursive: true });
  for (const path of [
    "package-lock.json",
    "src/a.ts",
    "resources/icon.svg",
    "electron.vite.config.ts",
    "tsconfig.base.json",
    "tsconfig.engine.json",
    "calls",
  ])
    write(path, "");
  write("package.json", `{"type":"module"}`);
  const note = (name) => `const fs = require("fs"), args = process.argv.slice(2);
    fs.appendFileSync(${JSON.stringify(join(folder, "calls"))}, "${name} " + args.join(" ") + "\\n"); console.log("chatter");`;
  const cli = `console.log(JSON.stringify([process.cwd(), ...process.argv.slice(2)])); process.exitCode = 2`;
  write("bin/package.json", "{}");
  write(
    "bin/npm",
    `#!${process.execPath}\n${note("npm")}
    if (args.includes("compile")) { fs.mkdirSync("dist/cli", { recursive: true }); fs.mkdirSync("out");
    fs.writeFileSync("dist/cli/orthocover.js", ${JSON.stringify(cli)}); }`,
  );
  if (hasGdal) write("bin/gdal-config", "");
  write("node_modules/gdal-async/index.js", "");
  write(
    "node_modules/@mapbox/node-pre-gyp/bin/node-pre-gyp",
    `${note("pre-gyp")} process.exitCode = args[0] === "install" ? ${downloadWorks ? 0 : 1} : 0`,
  );
  // Its own folder goes first on the PATH, and the real npm lies beside the real Node.
  const preload = `data:text/javascript,process.execPath=${JSON.stringify(join(folder, "bin/node"))}`;
  symlinkSync(process.execPath, join(folder, "bin/node"));

  const env = { PATH: join(folder, "bin"), XDG_CACHE_HOME: join(folder, "cache"), INIT_CWD: join(folder, "src") };
  const start = (...args) => {
    write("calls", "");
    const ended = spawnSync(process.execPath, ["--import", preload, join(folder, "scripts/run.js"), "start", ...args], {
      env,
      encoding: "utf8",
    });
    return { ...ended, calls: readFileSync(join(folder, "calls"), "utf8").split("\n").filter(Boolean) };
  };
  return { folder, write, start };
}

describe.skipIf(process.platform === "win32")("npm start", () => {
  test("passes on arguments, the folder and the exit code, and keeps standard output for the command", () => {
    const { folder, start } = clone({ downloadWorks: true });
    const { stdout, status, calls } = start("cover", "a b.tif", "--json");
    expect(JSON.parse(stdout)).toEqual([join(folder, "src"), "cover", "a b.tif", "--json"]);
    expect(status).toBe(2);
    expect(calls).toEqual([
      expect.stringMatching(/^npm ci --ignore-scripts/),
      expect.stringMatching(/^pre-gyp install --fallback-to-build=false/),
      expect.stringMatching(/compile$/),
    ]);
  });

  test("does again only what a change calls for", () => {
    const { write, start } = clone({ downloadWorks: true });
    start("models");
    expect(start("models").calls).toEqual([]);
    write("src/a.ts", "// edited");
    expect(start("models").calls).toEqual([expect.stringMatching(/compile$/)]);
    write("package-lock.json", "{}");
    expect(start("models").calls).toHaveLength(3);
  });

  test("with no download, compiles only against a GDAL that is already built", () => {
    const { calls } = clone({ downloadWorks: false, hasGdal: true }).start("models");
    expect(calls[2]).toMatch(/^pre-gyp rebuild --shared_gdal=true/);
  });

  test("with no GDAL to be had, says what to install and compiles nothing", () => {
    const { status, stderr, calls } = clone({ downloadWorks: false }).start("models");
    expect(status).toBe(1);
    expect(stderr).toMatch(/GDAL is missing.*micromamba/);
    expect(calls).toHaveLength(2);
  });

  test.skipIf(process.platform !== "linux")("with no display, says so and serves the page", () => {
    const { stdout, stderr } = clone({ downloadWorks: true }).start();
    expect(stderr).toContain("there is no display");
    expect(JSON.parse(stdout).at(-1)).toBe("serve");
  });
});
