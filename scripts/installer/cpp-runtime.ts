import { execFileSync } from "node:child_process";
import { copyFileSync, globSync } from "node:fs";
import { basename, dirname, join } from "node:path";

/** Microsoft's redistributable libraries, from the newest Visual Studio on this machine. */
function redistributables(): string[] {
  const vswhere = join(process.env["ProgramFiles(x86)"] ?? "", "Microsoft Visual Studio", "Installer", "vswhere.exe");
  const pattern = String.raw`VC\Redist\MSVC\*\x64\Microsoft.VC*.CRT\vcruntime140.dll`;
  const newest = execFileSync(vswhere, ["-latest", "-products", "*", "-find", pattern], { encoding: "utf8" })
    .trim()
    .split(/\r?\n/)
    .toSorted(new Intl.Collator("en", { numeric: true }).compare)
    .at(-1);
  if (!newest) throw new Error("The C++ runtime is missing. Install Visual Studio's C++ build tools.");
  return globSync("{msvcp,vcruntime}140*.dll", { cwd: dirname(newest) }).map((name) => join(dirname(newest), name));
}

/** A new Windows lacks the C++ runtime. Node looks for an addon's libraries beside the addon, not beside node.exe. */
export function addCppRuntime(engine: string): void {
  const libraries = redistributables();
  for (const addon of globSync("**/*.node", { cwd: engine })) {
    for (const library of libraries) copyFileSync(library, join(engine, dirname(addon), basename(library)));
  }
}
