import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { npm, root, say } from "./shell.js";
import { fingerprint, readStamp } from "./stamp.js";

const sources = [
  "src",
  "resources/icon.svg",
  "package.json",
  "package-lock.json",
  "electron.vite.config.ts",
  "tsconfig.base.json",
  "tsconfig.engine.json",
];

export function ensureBuilt() {
  const folders = [join(root, "dist"), join(root, "out")];
  const current = fingerprint(root, sources);
  if (folders.every((folder) => readStamp(join(folder, ".built")) === current)) return;
  say("building");
  for (const folder of folders) rmSync(folder, { recursive: true, force: true });
  npm("run --silent build");
  for (const folder of folders) writeFileSync(join(folder, ".built"), current);
}
