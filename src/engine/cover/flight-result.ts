import { readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import type { CommandInput } from "../../shared/commands/index.ts";
import type { FlightSummary, Table } from "../../shared/cover.ts";
import { applyAffine } from "../../shared/frame.ts";
import { InputError } from "../../shared/errors.ts";
import type { Adjustment } from "../../shared/layout/schema.ts";
import type { ExtraFiles, TraitRequest } from "../../shared/traits.ts";
import type { Context } from "../commands/handler.ts";
import type { Flight } from "../imagery/flight.ts";
import type { Grid } from "../imagery/grid.ts";
import type { Window } from "../imagery/window.ts";
import { allFinished } from "../overlapped.ts";
import { omissionsIn, shifted, wholeOutline, withOmissions, without } from "../layout/adjusting.ts";
import { labelsOf } from "../plots/labels.ts";
import { mapOutline, type Outline } from "../plots/outline.ts";
import { insetOutlines, placePlots } from "../plots/placement.ts";
import type { PlotFile } from "../plots/plot-file.ts";
import { writePlots } from "../plots/vector-file.ts";
import { checkParcelSizes, wantsParcels, writeParcels } from "../traits/parcels.ts";
import { openTraits } from "../traits/pass.ts";
import { writePictures } from "../traits/pictures.ts";
import { writeCategoryStyle, writeClassesStyle, writeRampStyle } from "../styles/qgis.ts";
import { checkpointed } from "./checkpoints.ts";
import { createClassRaster } from "./class-raster.ts";
import type { ClassSource } from "./class-source.ts";
import { countCover, type CountOptions } from "./count.ts";
import { writePatches } from "./patch-files.ts";
import { plotTable } from "./plot-table.ts";
import { tidy } from "./tally.ts";

/** In the plot table, how far the percentage of the first class after the background stands from `area_m2`. */
const FIRST_PLANT_PCT = 7;

/** What all the flights of a run share. */
export interface Trial extends Pick<CommandInput<"cover">, "inset" | "onlyPlots" | "polygons" | "format">, ExtraFiles {
  plots?: PlotFile;
  fieldBook?: Table;
  area?: PlotFile;
  leaveOut?: PlotFile;
  /** Keeps the classes outside the area and in what is left out, so that a change of those needs no inference. */
  wholeMask?: boolean;
}

export interface Layout extends Pick<CountOptions, "plots" | "area" | "only"> {
  /** The notes of the plots that are left out, by their places. */
  omitted: Map<number, string>;
  notes: string[];
}

/** The trial in a flight's pixels. */
export function layOut(
  trial: Pick<Trial, "plots" | "area" | "leaveOut" | "wholeMask" | "inset" | "onlyPlots">,
  grid: Grid,
  imagePath: string,
  { shift, omitted = [] }: Partial<Adjustment> = {},
): Layout {
  const placed = [trial.plots, trial.area, trial.leaveOut].map((file) => file && placePlots(file, grid, imagePath));
  const [plots, area, leaveOut] = placed.map((each) => each && shifted(each.outlines, shift, grid, imagePath));
  const trimmed = plots && insetOutlines(plots, trial.inset, grid, imagePath);
  if (omitted.length > 0 && !plots) throw new InputError("--omit needs plots. Give them with --plots FILE.");
  if (trial.inset > 0 && trimmed?.every((outline) => outline.length === 0)) {
    throw new InputError(
      `${trial.plots?.path}: an inset of ${trial.inset} m leaves nothing of any plot. Give a smaller one, in metres.`,
    );
  }
  const kept = (outlines: Outline[] | undefined): Outline[] | undefined =>
    leaveOut ? without(outlines ?? [wholeOutline(grid)], leaveOut) : outlines;
  const plotsAlone = trial.onlyPlots ? plots : undefined;
  return {
    plots: trimmed && kept(trimmed),
    area: kept(area),
    only: trial.wholeMask ? plotsAlone : kept(plotsAlone ?? (area && [...area, ...(plots ?? [])])),
    omitted: trial.plots ? omissionsIn(trial.plots, omitted) : new Map(),
    notes: placed.flatMap((each) => each?.notes ?? []),
  };
}

export interface FlightWork extends Pick<Context, "progress" | "signal"> {
  name: string;
  flight: Flight;
  adjustment?: Adjustment;
  traits?: TraitRequest;
  source: ClassSource;
  folder: string;
  onBlock?: (window: Window, classes: Uint8Array) => void;
}

export interface FlightResult {
  summary: FlightSummary;
  table?: Table;
  /** To call once the whole result is in place. */
  dropCheckpoints?: () => void;
}

/** Measures one flight and writes its own files. */
export async function writeFlightResult(trial: Trial, work: FlightWork): Promise<FlightResult> {
  const { name, flight, source, folder, signal } = work;
  const { grid } = flight;
  const { mapFromPixel } = grid;
  const before = new Set(readdirSync(folder));
  const vectorPaths = (kind: string): string[] =>
    ["shp", ...new Set(trial.format)]
      .filter((format) => format !== "xlsx")
      .map((format) => join(folder, `${name}_${kind}.${format}`));
  const shareOf = (isWanted: unknown): number => (isWanted ? 0.15 : 0);
  const picturesFrom = 1 - shareOf(trial.pictures);
  const parcelsFrom = picturesFrom - shareOf(wantsParcels(trial));
  const countingShare = parcelsFrom - shareOf(trial.polygons && mapFromPixel);
  const stage = (label: string, from: number, to: number): ((done: number) => void) => {
    work.progress({ label, fraction: from });
    return (done) => {
      signal.throwIfAborted();
      work.progress({ label, fraction: from + done * (to - from) });
    };
  };

  const layout = layOut(trial, grid, flight.path, work.adjustment);
  checkParcelSizes(flight, trial);
  using traits =
    layout.plots &&
    (await openTraits({ flight, classes: source.classes, plots: layout.plots, request: work.traits ?? {} }));
  const rasterPath = join(folder, `${name}_classes.tif`);
  const checkpoints = source.isCostly ? checkpointed(source, flight, layout.only) : undefined;
  let counts: Awaited<ReturnType<typeof countCover>>;
  {
    using writer = createClassRaster(rasterPath, grid, source.classes, {
      ...source.made,
      ...(layout.only && { isPartial: true }),
    });
    const onBlock = async (window: Window, classes: Uint8Array): Promise<void> => {
      work.onBlock?.(window, classes);
      await allFinished([writer.write(window, classes), traits?.add(window, classes)]);
    };
    const measuring = stage(`Measuring ${name}`, 0, countingShare);
    counts = await countCover(grid, checkpoints ?? source, { ...layout, onBlock, progress: measuring, signal });
    if (counts.total.valid_px === 0) {
      throw new InputError(
        `${flight.path}: no pixel${layout.only ? " inside the outlines" : ""} has imagery. Check its transparency and nodata value.`,
      );
    }
    await writer.finish(async (read) => {
      if (!trial.polygons || !mapFromPixel) return;
      const map = { grid: { ...grid, mapFromPixel }, classes: source.classes, read };
      const tracedPx = await writePatches(vectorPaths("cover"), map, {
        progress: stage(`Outlining plants in ${name}`, countingShare, parcelsFrom),
      });
      // The polygons come from the file and the counts from memory, so this proves the raster that was written too.
      const countedPx = counts.total.valid_px - counts.total.classes[0].pixels;
      if (layout.area ? tracedPx < countedPx : tracedPx !== countedPx) {
        throw new Error(`The polygons of ${name} cover ${tracedPx} pixels, but ${countedPx} were counted.`);
      }
    });
  }

  if (wantsParcels(trial)) {
    const paths = { classes: rasterPath, table: join(folder, `${name}_parcels.csv`), vectors: vectorPaths("parcels") };
    const progress = stage(`Outlining parcels in ${name}`, parcelsFrom, picturesFrom);
    await writeParcels(paths, { grid, classes: source.classes, area: layout.area }, trial, progress);
  }
  if (trial.pictures && trial.plots && layout.plots) {
    const plots = { outlines: layout.plots, labels: labelsOf(trial.plots.table) };
    const progress = stage(`Cropping the plots of ${name}`, picturesFrom, 1);
    await writePictures(join(folder, `${name}_pictures`), flight, plots, trial.pictures, progress);
  }

  const table =
    trial.plots &&
    withOmissions(
      plotTable(
        name,
        [trial.plots.table, ...(trial.fieldBook ? [trial.fieldBook] : [])],
        source.classes,
        counts.plots,
        traits?.table(counts.plots),
      ),
      layout.omitted,
    );
  if (table && layout.plots && mapFromPixel) {
    const outlines: Outline[] = layout.plots.map((outline) =>
      mapOutline(outline, (point) => applyAffine(mapFromPixel, point)),
    );
    for (const path of vectorPaths("plots")) writePlots(path, { crs: grid.crs, outlines, table });
    writeRampStyle(vectorPaths("plots")[0], table, table.columns.indexOf("area_m2") + FIRST_PLANT_PCT);
  }

  writeClassesStyle(rasterPath, source.classes);
  if (trial.polygons && mapFromPixel) writeCategoryStyle(vectorPaths("cover")[0], "class", source.classes.slice(1));

  const unseen = counts.plots.filter(({ valid_px }) => valid_px === 0).length;
  const summary: FlightSummary = {
    name,
    ...counts.total,
    image: resolve(flight.path),
    width: grid.width,
    height: grid.height,
    gsd_cm: flight.gsdCm && tidy(flight.gsdCm),
    reading: flight.reading,
    traits: traits?.columns,
    files: readdirSync(folder).filter((file) => !before.has(file)),
    notes: [
      ...flight.notes,
      ...layout.notes,
      ...(source.made.isPartial && !trial.onlyPlots
        ? ["Its class raster was made for plots or an area alone, so nothing outside those is counted."]
        : []),
      ...(traits?.notes ?? []),
      ...(unseen ? [`Plots with no imagery, whose percentages are empty: ${unseen}.`] : []),
    ],
  };
  return { summary, table, dropCheckpoints: checkpoints?.drop };
}
