import { dirname, format, parse, relative, resolve, sep } from "node:path";
import type { FlightOptions } from "../../shared/flight.ts";
import { applyAffine } from "../../shared/frame.ts";
import { gdal } from "../gdal.ts";
import { openFlight } from "../imagery/flight.ts";
import { flatGround, type Grid } from "../imagery/grid.ts";
import { pixelCount } from "../imagery/window.ts";
import { place } from "../map/placement.ts";
import { contentOf, stampOf, versionOf } from "./fingerprint.ts";
import { flightDate } from "./flight-date.ts";
import type { Frame, Inspection } from "./format.ts";

/** A flight up to this size fits GDAL's cache, so the map can shrink it as it goes. */
const MAX_PIXELS_WITHOUT_OVERVIEW = 25e6;
/** Files that hold no pixels. A GIS adds some of them just by showing the flight. */
const SIDECAR = /\.(aux\.xml|ovr|wld|\w\ww|tiffw|jpegw|prj)$/i;

export function portablePath(from: string, to: string): string {
  return relative(from, to).replaceAll(sep, "/");
}

/** Changes when the image, one of its `parts`, or a file that may place it does. */
export function flightStamp(image: string, parts: string[]): string {
  const { dir, name, ext } = parse(image);
  const placing = [".prj", ".wld", `${ext}w`, `${ext.slice(0, 2)}${ext.slice(-1)}w`].map((each) =>
    format({ dir, name, ext: each }),
  );
  const sidecars = [...placing, ...[".aux.xml", ".ovr", ".msk"].map((each) => image + each)];
  return stampOf([image, ...sidecars, ...parts.map((part) => resolve(dir, part))]);
}

/** Opens a flight to learn what a project keeps about it. `frames` are those of the project's flights. */
export async function inspectFlight(
  image: string,
  options: FlightOptions,
  frames: Frame[],
): Promise<Inspection & { date: string | null }> {
  await using flight = await openFlight(image, options, "display");
  const { dataset, grid, reading, notes } = flight;
  const path = resolve(image);
  const others = dataset.getFileList().filter((file) => resolve(file) !== path && !SIDECAR.test(file));
  const parts = others.map((file) => portablePath(dirname(path), file));
  const stamp = flightStamp(path, parts);
  const content = await contentOf([path, ...others]);
  const nodata = dataset.bands.get(1).noDataValue;
  const { frame, placement } = place(grid, frames);
  const earth = placement.earthFromPixel;
  // Rounded, since systems differ in the last digits. The place on Earth stands for the CRS, whose text varies too.
  const ground = [
    placement.gsdCm?.toPrecision(6),
    earth && applyAffine(earth, [0, 0]).map((degrees) => degrees.toFixed(4)),
  ];
  return {
    parts,
    stamp,
    content,
    version: versionOf(content, reading, nodata, grid.mapFromPixel, options.crs, ground),
    reading,
    notes,
    needsOverview: !flight.hasOverviews && pixelCount(grid) > MAX_PIXELS_WITHOUT_OVERVIEW,
    crs: grid.crs?.toWKT() ?? null,
    frame,
    placement,
    date: flightDate(path, dataset.getMetadata()),
  };
}

/** Enough of a flight's grid to place things on it, even while its file is missing. Measuring opens the file. */
export function recordedGrid({ placement, crs }: Inspection): Grid {
  return {
    width: placement.width,
    height: placement.height,
    mapFromPixel: placement.crs?.fromPixel ?? null,
    crs: crs === null ? null : gdal.SpatialReference.fromWKT(crs),
    ground: placement.gsdCm === null ? null : flatGround(placement.frameFromPixel),
  };
}
