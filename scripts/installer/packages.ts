import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";

export interface Manifest {
  name: string;
  version: string;
  license?: string;
  dependencies?: Record<string, string>;
  optionalDependencies?: Record<string, string>;
  peerDependencies?: Record<string, string>;
}

/** What gdal-async and onnxruntime-node depend on only to build or download themselves. */
const INSTALL_TOOLS = new Set(["nan", "node-gyp", "yatag", "adm-zip", "global-agent"]);

export function manifestOf(folder: string): Manifest {
  return JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
}

function findPackage(name: string, from: string): string | undefined {
  const searched = createRequire(join(from, "package.json")).resolve.paths(`${name}/`) ?? [];
  return searched.map((folder) => join(folder, name)).find((folder) => existsSync(folder));
}

/** The folders of all that a project needs to run. Of binaries that are optional packages, npm installed only ours. */
export function runtimePackages(project: string): string[] {
  const found = new Set([project]);
  for (const folder of found) {
    const { dependencies, optionalDependencies = {}, peerDependencies } = manifestOf(folder);
    const peers = folder === project ? peerDependencies : {};
    for (const name of Object.keys({ ...dependencies, ...optionalDependencies, ...peers })) {
      if (INSTALL_TOOLS.has(name) || name.startsWith("@types/")) continue;
      const dependency = findPackage(name, folder);
      if (dependency) found.add(dependency);
      else if (!(name in optionalDependencies)) throw new Error(`${folder} needs ${name}, which is not installed.`);
    }
  }
  return [...found].slice(1);
}
