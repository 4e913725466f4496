import { copyFile } from "node:fs/promises";
import { basename, join, parse } from "node:path";
import type { Table } from "../../shared/cover.ts";
import { InputError } from "../../shared/errors.ts";
import { mapFromPixel } from "../../shared/frame.ts";
import type { PlotShapes } from "../../shared/project.ts";
import { writeResult } from "../files/result.ts";
import { joinFieldBook } from "../plots/field-book.ts";
import { mapOutline, type Outline } from "../plots/outline.ts";
import { insetOutlines, placePlots } from "../plots/placement.ts";
import { type PlotFile, type PlotFileOptions, readPlots } from "../plots/plot-file.ts";
import { writePlots } from "../plots/vector-file.ts";
import { imagePath } from "./flights.ts";
import type { FlightRecord, Project } from "./format.ts";
import { recordedGrid } from "./inspection.ts";
import { addEntry, editProject, entryFolder } from "./store.ts";

/** Named after the user's file, so that a message about the copy is understood. */
function copyName(original: string): string {
  return `${parse(original).name}.gpkg`;
}

export function plotsPath(project: Project): string | undefined {
  const { plots } = project;
  return plots ? join(entryFolder(project, "plots", plots.id), copyName(plots.name)) : undefined;
}

export function fieldBookPath(project: Project): string | undefined {
  const { fieldBook } = project;
  return fieldBook ? join(entryFolder(project, "plots", fieldBook.id), fieldBook.name) : undefined;
}

export async function projectPlots(project: Project): Promise<PlotFile | null> {
  const path = plotsPath(project);
  return path ? readPlots(path) : null;
}

/** The outlines in a flight's pixels, or the reason why none lies on it: a project may hold other fields too. */
export function placedOn(
  project: Project,
  flight: FlightRecord,
  plots: PlotFile,
): ReturnType<typeof placePlots> | InputError {
  try {
    return placePlots(plots, recordedGrid(flight), imagePath(project, flight));
  } catch (error) {
    if (error instanceof InputError) return error;
    throw error;
  }
}

export async function setPlots(project: Project, source: { plots: string } & PlotFileOptions): Promise<Project> {
  const plots = await readPlots(source.plots, source);
  const placements = project.flights.map((flight) => placedOn(project, flight, plots));
  const placed = placements.find((each) => !(each instanceof InputError)) ?? placements.at(0);
  if (placed instanceof InputError) throw placed;
  const notes = [...plots.notes, ...(placed?.notes ?? [])];

  const book = fieldBookPath(project);
  const joins = (path: string): Promise<unknown> => joinFieldBook(path, plots.table, project.fieldBook?.key);
  const bookFits = book === undefined || (await joins(book).then(Boolean, () => false));
  if (!bookFits) notes.push(`The field book ${basename(book)} does not join to these plots, so it is not used.`);

  const name = basename(source.plots);
  return addEntry(
    project,
    "plots",
    (draft) =>
      writeResult(draft, { overwrite: false }, async (folder) => writePlots(join(folder, copyName(name)), plots)),
    (current, id) => {
      current.plots = { id, name, count: plots.outlines.length, notes };
      if (current.fieldBook) current.fieldBook.joins = bookFits;
    },
  );
}

/** With no `path`, changes only the key. Gives what the user should know of the join. */
export async function setFieldBook(project: Project, path: string | undefined, key?: string): Promise<string[]> {
  if (path === "") {
    await editProject(project.folder, (current) => void (current.fieldBook = null));
    return [];
  }
  const source = path ?? fieldBookPath(project);
  if (!source) throw new InputError(`${project.folder}: it has no field book for the key. Give --field-book too.`);
  const plots = await projectPlots(project);
  if (!plots) throw new InputError(`${source}: the project has no plots to join it to. Add the plots first.`);
  const { notes } = await joinFieldBook(source, plots.table, key);
  const name = basename(source);
  await addEntry(
    project,
    "plots",
    (draft) => writeResult(draft, { overwrite: false }, (folder) => copyFile(source, join(folder, name))),
    (current, id) => void (current.fieldBook = { id, name, key, joins: true }),
  );
  return notes;
}

const LABEL_NAMES = [/^plot[ _]?(id|no|num|name)?$/i, /plot|parcel/i, /^(id|name)$/i, /./];

/** The attribute that best names the plots, of those that tell them all apart. */
function labelsOf({ columns, rows }: Table): string[] {
  const texts = (column: number): string[] => rows.map((row) => String(row[column] ?? ""));
  const isLabel = (column: number): boolean =>
    new Set(texts(column)).size === rows.length &&
    rows.every((row) => typeof row[column] === "string" || Number.isInteger(row[column]));
  const candidates = LABEL_NAMES.flatMap((pattern) => [...columns.keys()].filter((i) => pattern.test(columns[i])));
  const column = candidates.find(isLabel);
  return column === undefined ? rows.map((_, index) => String(index + 1)) : texts(column);
}

/** The ground that is counted, so with the border trimmed. */
export async function plotShapes(project: Project, flight: FlightRecord): Promise<PlotShapes> {
  const plots = await projectPlots(project);
  const placed = plots && placedOn(project, flight, plots);
  if (!placed || placed instanceof InputError) return { type: "FeatureCollection", features: [] };
  const { columns, rows } = plots.table;
  const labels = labelsOf(plots.table);
  const outlines: Outline[] = insetOutlines(
    placed.outlines,
    project.inset,
    recordedGrid(flight),
    imagePath(project, flight),
  );
  return {
    type: "FeatureCollection",
    features: outlines.map((outline, id) => ({
      type: "Feature",
      id,
      geometry: {
        type: "MultiPolygon",
        coordinates: mapOutline(outline, (pixel) => mapFromPixel(flight.placement, pixel)),
      },
      properties: { label: labels[id], attributes: Object.fromEntries(columns.map((name, i) => [name, rows[id][i]])) },
    })),
  };
}
