import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { alone } from "./lock.js";
import { npm, root, say } from "./shell.js";
import { fingerprint, readStamp } from "./stamp.js";

export const sources = [
  "src",
  "resources/icon.svg",
  "package.json",
  "package-lock.json",
  "electron.vite.config.ts",
  "tsconfig.base.json",
  "engine.vite.config.ts",
];

export const builtCli = join(root, "dist", "cli", "orthocover.js");

export function ensureBuilt() {
  const folders = [join(root, "dist"), join(root, "out")];
  const current = fingerprint(root, sources);
  const isBuilt = () => folders.every((folder) => readStamp(join(folder, ".built")) === current);
  if (isBuilt()) return;
  alone(() => {
    if (isBuilt()) return;
    say("building");
    for (const folder of folders) rmSync(folder, { recursive: true, force: true });
    npm("run --silent compile");
    for (const folder of folders) writeFileSync(join(folder, ".built"), current);
  });
}
