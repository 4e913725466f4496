import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { root } from "./files.ts";

export function writeIn(folder, path, content) {
  mkdirSync(dirname(join(folder, path)), { recursive: true });
  writeFileSync(join(folder, path), content, { mode: 0o755 });
}

/** A machine in `folder`, whose npm, node-pre-gyp and built command line are stand-ins that note what they were asked. */
export function standInMachine(folder, { downloadWorks = true, hasGdal = false } = {}) {
  const callsPath = join(folder, "calls");
  const note = (name) => `const fs = require("fs"), args = process.argv.slice(2);
    fs.appendFileSync(${JSON.stringify(callsPath)}, "${name} " + args.join(" ") + "\\n"); console.log("chatter");`;
  const cli = `console.log(JSON.stringify([process.cwd(), ...process.argv.slice(2)])); process.exitCode = 2`;
  writeIn(folder, "packages/gdal-async/index.js", "");
  writeIn(
    folder,
    "packages/@mapbox/node-pre-gyp/bin/node-pre-gyp",
    `${note("pre-gyp")} process.exitCode = args[0] === "install" ? ${downloadWorks ? 0 : 1} : 0`,
  );
  writeIn(folder, "bin/package.json", "{}");
  writeIn(
    folder,
    "bin/npm",
    `#!${process.execPath}\n${note("npm")}
    if (args.includes("compile")) {
      fs.mkdirSync("dist/cli", { recursive: true }); fs.mkdirSync("out");
      fs.writeFileSync("dist/cli/orthocover.js", ${JSON.stringify(cli)});
    } else {
      fs.cpSync(${JSON.stringify(join(folder, "packages"))}, "node_modules", { recursive: true });
      fs.appendFileSync("package-lock.json", "");
    }`,
  );
  if (hasGdal) writeIn(folder, "bin/gdal-config", "");
  // Its own folder goes first on the PATH, and the real npm lies beside the real Node.
  const preload = `data:text/javascript,process.execPath=${JSON.stringify(join(folder, "bin/node"))}`;
  symlinkSync(process.execPath, join(folder, "bin/node"));
  const env = { PATH: join(folder, "bin"), XDG_CACHE_HOME: join(folder, "cache"), INIT_CWD: join(folder, "bin") };

  return {
    async node(...args) {
      const child = spawn(process.execPath, ["--import", preload, ...args], { env, cwd: folder });
      const [stdout, stderr, [status]] = await Promise.all([
        text(child.stdout),
        text(child.stderr),
        once(child, "exit"),
      ]);
      return { stdout, stderr, status };
    },
    /** What the stand-ins were asked since the last look. */
    calls() {
      const calls = existsSync(callsPath) ? readFileSync(callsPath, "utf8").trim().split("\n") : [];
      rmSync(callsPath, { force: true });
      return calls;
    },
  };
}

/** The project's real scripts and package.json, with empty sources. */
export function writeProject(folder) {
  for (const name of ["scripts", "package.json"]) cpSync(join(root, name), join(folder, name), { recursive: true });
  const empty = [
    "src/a.ts",
    "resources/icon.svg",
    "electron.vite.config.ts",
    "tsconfig.base.json",
    "engine.vite.config.ts",
  ];
  for (const path of empty) writeIn(folder, path, "");
}
