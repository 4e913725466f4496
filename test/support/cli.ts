import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { afterAll } from "vitest";
import { root } from "./files.ts";

/** Takes the place of the user's folders, for every process that a test file starts. */
export const home = mkdtempSync(join(tmpdir(), "orthocover-home-"));
afterAll(() => rmSync(home, { recursive: true, force: true }));

export const cliPath = join(root, "dist/cli/orthocover.js");

export const startCli = (args, options = {}) =>
  spawn(process.execPath, [cliPath, ...args.map(String)], {
    ...options,
    env: { ...process.env, ORTHOCOVER_HOME: home, ...options.env },
  });

/** Runs `orthocover ARGS` to its end. */
export async function orthocover(...args) {
  const child = startCli(args);
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "exit")]);
  return { code, stdout, stderr };
}

/** Runs `orthocover ARGS --json`, which must succeed, and gives its output. */
export async function orthocoverJson(...args) {
  const { code, stdout, stderr } = await orthocover(...args, "--json");
  if (code !== 0) throw new Error(`orthocover ${args.join(" ")} ended with ${code}: ${stderr}`);
  return JSON.parse(stdout);
}
