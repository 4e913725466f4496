import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";

/**
 * Changes when any file at or under these paths is edited, added, renamed or removed.
 * @param {string} folder
 * @param {string[]} paths Relative to the folder.
 */
export function fingerprint(folder, paths) {
  const hash = createHash("sha256");
  /** @param {string} path */
  const add = (path) => {
    const full = join(folder, path);
    if (!statSync(full).isDirectory()) hash.update(path).update(readFileSync(full));
    else for (const name of readdirSync(full).sort()) add(join(path, name));
  };
  paths.forEach(add);
  return hash.digest("hex");
}

/** @param {string} path */
export function readStamp(path) {
  return existsSync(path) ? readFileSync(path, "utf8") : null;
}
