import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { afterAll } from "vitest";

export const root = resolve(import.meta.dirname, "../..");

export const sharedData = (...parts) => join(root, "../shared/data", ...parts);

/** For `skipIf`. Under CI, missing data fails the test instead. */
export const noSharedData = !existsSync(sharedData()) && !process.env.CI;

/** Call once at the top of a test file. Gives a function that makes empty folders, all removed after the file's tests. */
export function scratchFolders() {
  const parent = mkdtempSync(join(tmpdir(), "orthocover-test-"));
  afterAll(() => rmSync(parent, { recursive: true, force: true }));
  return () => mkdtempSync(join(parent, "t"));
}
