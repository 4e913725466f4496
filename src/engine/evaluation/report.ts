import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { InputError } from "../../shared/errors.ts";
import type { Provenance } from "../../shared/evaluation.ts";
import type { Context } from "../commands/handler.ts";
import { isFolder, writeResult } from "../files/result.ts";
import { version } from "../installation.ts";

const SUMMARY = "summary.json";

export interface ReportSettings {
  out?: string;
  overwrite: boolean;
}

/** All of an earlier result goes, so that no file of it passes for part of the new one. */
function earlierFiles(folder: string): string[] {
  try {
    const { files } = JSON.parse(readFileSync(join(folder, SUMMARY), "utf8")) as Provenance;
    return files.filter((name) => name === basename(name) && /^\w/.test(name));
  } catch {
    return [];
  }
}

/** Lets `work` fill the result's folder, if one is wanted, and adds what it returns as `summary.json`. */
export async function writeReport<Summary extends object>(
  { out, overwrite, ...settings }: ReportSettings,
  inputs: (string | null | undefined)[],
  { warn }: Pick<Context, "warn">,
  work: (folder: string | undefined, notes: Set<string>) => Promise<Summary>,
): Promise<Summary & Provenance> {
  const replaces = out ? [SUMMARY, ...earlierFiles(out)] : [];
  const report = async (folder?: string): Promise<Summary & Provenance> => {
    const notes = new Set<string>();
    const found = await work(folder, notes);
    const summary = { ...found, version, settings, files: folder ? readdirSync(folder) : [], notes: [...notes] };
    const own = out && summary.files.find((name) => isFolder(join(out, name)) && !replaces.includes(name));
    if (own) {
      throw new InputError(
        `${join(out, own)}: this folder is no part of an earlier result, and would be lost. Write the result somewhere else.`,
      );
    }
    if (folder) writeFileSync(join(folder, SUMMARY), `${JSON.stringify(summary, null, 2)}\n`);
    for (const note of notes) warn(note);
    return summary;
  };
  if (!out) return report();
  const read = inputs.filter((path) => typeof path === "string");
  return writeResult(out, { overwrite, inputs: read, replaces }, report);
}
