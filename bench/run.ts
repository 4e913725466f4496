// Behind `npm run bench [-- NAME… --large]`. Runs the timings one after another; leave the machine alone meanwhile.
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import { folder } from "./inputs.ts";

mkdirSync(folder, { recursive: true });
const scratch = mkdtempSync(join(folder, "season-"));
const size = process.argv.includes("--large") ? ["--large"] : [];
const benches: Record<string, string[]> = {
  cover: size,
  map: size,
  features: [],
  score: size,
  traits: [],
  plots: [],
  season: [scratch],
  teaching: ["table"],
  "training-wheat": [],
  ...(process.env.PYTHON && { "training-step": [] }),
};

const asked = process.argv.slice(2).filter((name) => name !== "--large");
const unknown = asked.find((name) => !Object.hasOwn(benches, name));
if (unknown)
  throw new Error(`There is no benchmark called ${unknown}. Choose from ${Object.keys(benches).join(", ")}.`);

for (const name of asked.length > 0 ? asked : Object.keys(benches)) {
  console.log(`\n## ${name}`);
  const script = join(import.meta.dirname, `${name}.ts`);
  if (spawnSync(process.execPath, [script, ...benches[name]], { stdio: "inherit" }).status !== 0) process.exitCode = 1;
}
rmSync(scratch, { recursive: true });
