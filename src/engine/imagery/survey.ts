import type { FlightOptions, Reading } from "../../shared/flight.ts";
import { gdal } from "../gdal.ts";
import { type BandFacts, findAlpha, findColourBands } from "./bands.ts";
import { findBrightness } from "./brightness.ts";
import { readBand } from "./raster.ts";
import { clearNodata } from "./validity.ts";
import { pixelCount, type Size, type Window } from "./window.ts";

/** What must be known of a file before its pixels can be read as a picture. */
export interface Survey {
  reading: Reading;
  colours: gdal.RasterBand[];
  /** Alpha and mask bands. A pixel has imagery where none of them is zero. */
  masks: gdal.RasterBand[];
  nodata: number | null;
  /** Whether the file's values are the picture's bytes already. */
  isPlainBytes: boolean;
}

const MASK_IS_PER_DATASET_ONLY = 0x02;

export async function surveyBands(dataset: gdal.Dataset, path: string, options: FlightOptions): Promise<Survey> {
  const all = dataset.bands.map((band) => band);
  const isByte = all.every((band) => band.dataType === gdal.GDT_Byte);
  const isOrdinary = isByte && (all.length === 3 || all[3]?.colorInterpretation === gdal.GCI_AlphaBand);
  const { x: width, y: height } = dataset.rasterSize;
  const samples = await sampleBands(all, isOrdinary ? [] : sampleWindows({ width, height }), path);
  const facts: BandFacts[] = all.map((band, index) => ({
    number: index + 1,
    description: band.description,
    colourTag: band.colorInterpretation ?? "",
    isByte,
    sample: samples[index],
  }));
  const chosen = options.bands?.split(",").map(Number) ?? [];
  const alpha = [findAlpha(facts)].find((band) => band && !chosen.includes(band.number));
  const dataBands = facts.filter((band) => band !== alpha);
  const bands = findColourBands(path, dataBands, all.length, options.bands);
  const colours = bands.map((number) => all[number - 1]);
  const nodata = colours[0].noDataValue;

  const masks = alpha ? [all[alpha.number - 1]] : [];
  const maskBand = colours[0].getMaskFlags() === MASK_IS_PER_DATASET_ONLY && colours[0].getMaskBand();
  if (maskBand) masks.push(maskBand);

  const found =
    isByte || options.scale
      ? { scale: 255, gamma: 1 }
      : findBrightness(
          path,
          colouredValues(
            bands.map((number) => samples[number - 1]),
            alpha?.sample,
            nodata,
          ),
          {
            isFloat: /^Float/.test(colours[0].dataType ?? ""),
            isMultispectral: dataBands.length > 3,
          },
        );
  const reading = { bands, scale: options.scale ?? found.scale, gamma: options.gamma ?? found.gamma };
  return { reading, colours, masks, nodata, isPlainBytes: isByte && reading.scale === 255 && reading.gamma === 1 };
}

/** All of a small image; of a large one, small windows in a lattice, top to bottom. */
function sampleWindows({ width, height }: Size): Window[] {
  if (width * height <= 1 << 19) return [{ x: 0, y: 0, width, height }];
  const [columns, rows] = [12, 12];
  const size = { width: Math.min(width, 48), height: Math.min(height, 16) };
  return Array.from({ length: columns * rows }, (_, i) => ({
    x: Math.floor((((i % columns) + 0.5) / columns) * (width - size.width)),
    y: Math.floor(((Math.floor(i / columns) + 0.5) / rows) * (height - size.height)),
    ...size,
  }));
}

async function sampleBands(bands: gdal.RasterBand[], windows: Window[], path: string): Promise<Float32Array[]> {
  const each = windows.length > 0 ? pixelCount(windows[0]) : 0;
  const samples = bands.map(() => new Float32Array(each * windows.length));
  for (const [position, window] of windows.entries()) {
    for (const [index, band] of bands.entries()) {
      await readBand(band, window, samples[index].subarray(position * each, (position + 1) * each), { path });
    }
  }
  return samples;
}

/** Greys are left out too, since an untagged collar is one. */
function colouredValues(planes: Float32Array[], alpha: Float32Array | undefined, nodata: number | null): Float32Array {
  const [red, green, blue] = planes;
  const valid = Uint8Array.from(red, (_, i) => Number(alpha?.[i] !== 0 && (red[i] !== green[i] || red[i] !== blue[i])));
  const values = new Float32Array(3 * valid.length);
  planes.forEach((plane, index) => values.set(plane, index * valid.length));
  clearNodata(values, nodata, valid);
  return values.filter((_, i) => valid[i % valid.length] !== 0);
}
