import { existsSync, globSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { root } from "../setup/shell.js";
import { manifestOf } from "./packages.ts";

const NOTICE = "{[Ll][Ii][Cc][Ee][Nn][SsCc][Ee],COPYING,COPYRIGHT,NOTICE}*";

/** As nodejs.org's downloads hold it. Other builds of Node may have none. */
export const nodeLicence: string = join(dirname(process.execPath), process.platform === "win32" ? "" : "..", "LICENSE");

function section(folder: string): string {
  const { name, version, license } = manifestOf(folder);
  // gdal-async's binary holds GDAL, PROJ, GEOS and the other libraries in its deps.
  const files = globSync([NOTICE, `deps/**/${NOTICE}`], { cwd: folder }).sort();
  const texts = files.map((file) => `### ${file}\n\n${readFileSync(join(folder, file), "utf8").trim()}`);
  return [`## ${name} - ${version} (${license ?? "see below"})`, ...texts].join("\n\n");
}

/** The notices of Node, of the engine's packages, of the font, and of the libraries that are bundled into the page. */
export function thirdPartyLicences(packages: string[]): string {
  const node = existsSync(nodeLicence)
    ? [`## Node.js - ${process.version}\n\n${readFileSync(nodeLicence, "utf8")}`]
    : [];
  return [
    "# Third-party licences",
    "Each package's source is published on npm under the name and version given here. That of gdal-async includes " +
      "GEOS (LGPL 2.1) and the files to build the binary again. Electron's and Chromium's notices come with the app.",
    ...node,
    ...[...packages, join(root, "node_modules", "@fontsource-variable", "inter")].map(section),
    readFileSync(join(root, "out", "renderer", "licences.md"), "utf8"),
  ].join("\n\n");
}
