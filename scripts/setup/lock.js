import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cache, say } from "./shell.js";
import { readStamp } from "./stamp.js";

const POLL_MS = 250;
const lockPath = join(cache, "setup.lock");

/** @param {unknown} error */
const codeOf = (error) => /** @type {NodeJS.ErrnoException} */ (error).code;

function take() {
  try {
    writeFileSync(lockPath, String(process.pid), { flag: "wx" });
    return true;
  } catch (error) {
    if (codeOf(error) === "EEXIST") return false;
    throw error;
  }
}

function holderHasEnded() {
  try {
    const holder = Number(readStamp(lockPath));
    // In containers, one start after another can have the same id.
    return holder === process.pid || !process.kill(holder, 0);
  } catch (error) {
    return codeOf(error) === "ESRCH";
  }
}

/**
 * Does a step of the set-up while no other process does one: a script may start several first commands at once.
 * @template T
 * @param {() => T} step
 */
export function alone(step) {
  mkdirSync(cache, { recursive: true });
  for (let waits = 0; !take(); waits++) {
    if (holderHasEnded()) rmSync(lockPath, { force: true });
    if (waits === 1) say(`waiting for another set-up. If none is running, delete ${lockPath}`);
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, POLL_MS);
  }
  try {
    return step();
  } finally {
    rmSync(lockPath, { force: true });
  }
}
