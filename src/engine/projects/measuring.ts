import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import writeFileAtomic from "write-file-atomic";
import type { CommandInput, CommandOutput } from "../../shared/commands/index.ts";
import { InputError } from "../../shared/errors.ts";
import type { Context } from "../commands/handler.ts";
import { type CoverSettings, type FlightRequest, runCover } from "../cover/run.ts";
import { pixelCount } from "../imagery/window.ts";
import { adjustmentOf, areasOn } from "../layout/on-flight.ts";
import { findAlbum } from "../photos/albums.ts";
import { measureAlbum } from "../photos/measuring.ts";
import type { BookSource } from "../plots/field-map.ts";
import { inTurn } from "../season/in-turn.ts";
import { loadModel, type Model } from "../segmentation/model.ts";
import { traitsOf, traitsVersion } from "../traits/in-project.ts";
import { existingImagePath, fileStem, flightNamed, loadProject } from "./flights.ts";
import type { FlightRecord, Project, ResultRecord } from "./format.ts";
import { modelPath, nameInProject } from "./models.ts";
import { bookSource, placedOn, plotsPath, projectPlots } from "./plots.ts";
import {
  classRasterPath,
  DETAILS_FILE,
  plotsVersion,
  resultNamed,
  resultsOf,
  type SavedDetails,
  staleness,
} from "./results.ts";
import { addEntry } from "./store.ts";
import { flightsByDate } from "./view.ts";

type Request<Name extends "project.cover" | "project.export"> = Omit<CommandInput<Name>, "project">;

/** Only shares out the progress bar. */
const TYPICAL_ALBUM_PX = 500e6;

function chosenFlights(project: Project, names: string[]): FlightRecord[] {
  if (project.flights.length === 0) throw new InputError(`${project.folder}: it has no flights. Add one first.`);
  const named = new Set(names.map((name) => flightNamed(project, name)));
  return flightsByDate(project).filter((flight) => named.size === 0 || named.has(flight));
}

/** The project's plots, unless they lie on none of these flights. */
async function trialFor(
  project: Project,
  flights: FlightRecord[],
  warn: Context["warn"],
): Promise<Pick<CoverSettings, "plots" | "inset" | "area" | "leaveOut" | keyof BookSource>> {
  const { area, leaveOut } = await areasOn(project, flights);
  const noPlots = { inset: 0, area: area?.path, leaveOut: leaveOut?.path };
  const plots = await projectPlots(project);
  if (!plots) return noPlots;
  if (flights.every((flight) => placedOn(project, flight, plots) instanceof InputError)) {
    warn(`No plot lies on ${flights.map(({ name }) => name).join(" or ")}, so only the totals are given.`);
    return noPlots;
  }
  const book = project.fieldBook?.joins && bookSource(project);
  return { ...noPlots, plots: plotsPath(project), inset: project.inset, ...book };
}

async function requestFor(
  project: Project,
  flight: FlightRecord,
  name: string,
  modelClasses: ResultRecord["classes"],
  finished?: ResultRecord,
): Promise<FlightRequest> {
  const adjustment = adjustmentOf(flight, flight.omitted.length > 0 ? await projectPlots(project) : null);
  const classes = finished && classRasterPath(project, finished);
  const traits = traitsOf(project, flight, modelClasses);
  return { image: existingImagePath(project, flight), name, options: flight.options, classes, traits, adjustment };
}

/** Whether its class raster holds all that the project's plots, as they are now, need of the flight as it is now. */
function canRecount(project: Project, flight: FlightRecord, result: ResultRecord): boolean {
  const coversPlots =
    !result.onlyPlots || (result.plotsId === project.plots?.id && result.shift.join() === flight.shift.join());
  return coversPlots && result.flightVersion === flight.version && existsSync(classRasterPath(project, result));
}

async function measureFlight(
  project: Project,
  flight: FlightRecord,
  model: Model,
  request: Request<"project.cover">,
  context: Context,
): Promise<void> {
  const earlier = resultsOf(project, flight).find(
    (result) =>
      result.model === request.model &&
      result.modelVersion === model.sha256 &&
      (request.onlyPlots || !result.onlyPlots) &&
      canRecount(project, flight, result),
  );
  if (earlier && staleness(project, earlier) === null) return;

  const trial = await trialFor(project, [flight], context.warn);
  const onlyPlots = earlier?.onlyPlots ?? request.onlyPlots;
  const { classes } = model;
  const size = { width: flight.placement.width, height: flight.placement.height };
  const measure = async (out: string): Promise<void> => {
    const { summary, table } = await runCover(
      [await requestFor(project, flight, fileStem(flight.name), classes, earlier)],
      {
        ...request,
        ...trial,
        out,
        model: model.name,
        onlyPlots,
        wholeMask: true,
        polygons: false,
        format: [],
        overwrite: false,
      },
      {
        ...context,
        onBlock: (window, values) => context.showBlock?.({ flight: flight.id, size, classes, window, values }),
      },
    );
    const details: SavedDetails = {
      flight: summary.flights[0],
      device: summary.device,
      seconds: summary.seconds,
      table,
    };
    await writeFileAtomic(join(out, DETAILS_FILE), JSON.stringify(details));
  };
  await addEntry(project, "results", measure, (current, id) => {
    const made: ResultRecord = {
      id,
      flight: flightNamed(current, flight.id).id,
      stem: fileStem(flight.name),
      model: request.model,
      classes,
      made: new Date().toISOString(),
      onlyPlots,
      flightVersion: flight.version,
      modelVersion: model.sha256,
      plotsVersion: plotsVersion(project, flight.id),
      traitsVersion: traitsVersion(project, flight, classes),
      shift: flight.shift,
      plotsId: project.plots?.id ?? null,
    };
    current.results = [
      made,
      ...current.results.filter((each) => each.flight !== flight.id || each.model !== made.model),
    ];
  });
}

/** Each flight's result is saved as it is finished, so a run that is stopped goes on from the next flight. */
export async function measureFlights(
  project: Project,
  request: Request<"project.cover">,
  context: Context,
): Promise<void> {
  const albums = project.albums.filter(
    ({ id, name }) => request.flight.length === 0 || request.flight.some((each) => [id, name].includes(each)),
  );
  const names = request.flight.filter((name) => !findAlbum(project, name));
  const isPhotosAlone =
    albums.length > 0 && names.length === 0 && (request.flight.length > 0 || project.flights.length === 0);
  const flights = isPhotosAlone ? [] : chosenFlights(project, names);
  const model = await loadModel(modelPath(project, request.model));
  const named = { ...request, model: await nameInProject(project, request.model, model) };
  const ofFlights = flights.map(({ id, name, placement }) => ({
    name,
    size: pixelCount(placement),
    async run(own: Context) {
      const current = await loadProject(project.folder);
      await measureFlight(current, flightNamed(current, id), model, named, own);
    },
  }));
  const ofAlbums = albums.map((album) => ({
    name: album.name,
    size: TYPICAL_ALBUM_PX,
    run: (own: Context) => measureAlbum(project, album, model, named, own),
  }));
  await inTurn([...ofFlights, ...ofAlbums], context);
}

export async function exportResults(
  project: Project,
  { flight: names, model: asked, ...output }: Request<"project.export">,
  context: Context,
): Promise<CommandOutput<"project.export">> {
  const chosen = chosenFlights(project, names);
  const model = asked ?? project.results.find((result) => chosen.some(({ id }) => id === result.flight))?.model;
  const measured = chosen.filter((flight) => resultsOf(project, flight).some((result) => result.model === model));
  const flights = names.length === 0 && measured.length > 0 ? measured : chosen;
  const results = flights.map((flight) => resultNamed(project, flight, model));
  for (const { name } of chosen.filter((flight) => !flights.includes(flight))) {
    context.warn(`${name} has no result from ${model}, so it is left out.`);
  }
  const stale = flights.find((flight, index) => !canRecount(project, flight, results[index]));
  if (stale) {
    throw new InputError(`${project.folder}: the result of "${stale.name}" is out of date. Measure the flight again.`);
  }
  const { summary } = await runCover(
    await Promise.all(
      flights.map((flight, index) =>
        requestFor(project, flight, fileStem(flight.name), results[index].classes, results[index]),
      ),
    ),
    {
      ...output,
      ...(await trialFor(project, flights, context.warn)),
      model: results[0].model,
      onlyPlots: results.some((result) => result.onlyPlots),
      device: "cpu",
    },
    context,
  );
  const out = resolve(output.out);
  const tables = ["plots.csv", "plots.xlsx", "summary.json"].filter((name) => existsSync(join(out, name)));
  return { out, files: [...summary.flights.flatMap(({ files }) => files), ...tables] };
}
