import { existsSync, readFileSync } from "node:fs";
import { extname } from "node:path";
import { type UnzipFileInfo, unzipSync } from "fflate";
import { InputError, messageOf } from "../../shared/errors.ts";
import { inputFile } from "../files/input.ts";
import { gdal } from "../gdal.ts";

const MAX_UNZIPPED_BYTES = 2 ** 30;

const driverByExtension: Record<string, string> = {
  ".shp": "ESRI Shapefile",
  ".gpkg": "GPKG",
  ".geojson": "GeoJSON",
  ".json": "GeoJSON",
  ".fgb": "FlatGeobuf",
};

const extensionOf = (name: string): string => extname(name).toLowerCase();

/** Opens a user's vector file with the one driver that its name calls for. A zip may hold several data sets. */
export async function openVectors(path: string): Promise<gdal.Dataset[]> {
  const file = inputFile(path);
  const extension = extensionOf(file);
  try {
    if (extension === ".kml") return [await openKml(readFileSync(file))];
    if (extension === ".zip" || extension === ".kmz") return await openZipped(file, path);
    if (/^\.(dbf|shx|prj|cpg)$/.test(extension)) {
      throw new InputError(`${path}: this is only a part of a shapefile. Choose the file that ends in .shp.`);
    }
    if (!(extension in driverByExtension)) {
      throw new InputError(
        `${path}: not a kind of outline file that OrthoCover reads. Use a shapefile, zip, GeoPackage, GeoJSON, KML or KMZ.`,
      );
    }
    return [open(file, path, existsSync)];
  } catch (error) {
    throw error instanceof InputError ? error : damaged(path, error);
  }
}

export function damaged(path: string, error: unknown): InputError {
  return new InputError(
    `${path}: the file is damaged or cut short (${messageOf(error).trim()}). Copy or export it again.`,
  );
}

function open(file: string, shownAs: string, exists: (name: string) => boolean): gdal.Dataset {
  const extension = extensionOf(file);
  const missing = ["shx", "dbf"].find(
    (part) => extension === ".shp" && ![part, part.toUpperCase()].some((ending) => exists(file.slice(0, -3) + ending)),
  );
  if (missing)
    throw new InputError(`${shownAs}: its .${missing} file is missing. Keep all the files of a shapefile together.`);
  const driver = driverByExtension[extension];
  return gdal.drivers.get(driver).open(file, "r", driver === "GeoJSON" ? ["DATE_AS_STRING=YES"] : []);
}

async function openZipped(file: string, path: string): Promise<gdal.Dataset[]> {
  const entries: UnzipFileInfo[] = [];
  const kmls = unzipSync(readFileSync(file), {
    filter: (entry) => {
      if (/(^|\/)(__MACOSX\/|\._)/.test(entry.name)) return false;
      entries.push(entry);
      if (
        entries.reduce((bytes, { originalSize }) => bytes + originalSize, 0) > MAX_UNZIPPED_BYTES ||
        entries.length > 10_000
      ) {
        throw new InputError(`${path}: it holds more than 1 GB or 10,000 files. Zip the outlines alone.`);
      }
      return extensionOf(entry.name) === ".kml";
    },
  });
  const inside = entries.map(({ name }) => `/vsizip/{${file}}/${name}`);
  const datasets = inside
    .filter((name) => extensionOf(name) in driverByExtension)
    .map((name) => open(name, path, (part) => inside.includes(part)));
  const [kml] = Object.values(kmls);
  if (kml) datasets.push(await openKml(kml));
  if (datasets.length === 0) throw new InputError(`${path}: it holds no shapefile, GeoPackage, GeoJSON or KML.`);
  return datasets;
}

/** GDAL's plain KML driver drops the attributes, and the users' build has no other. */
async function openKml(bytes: Uint8Array): Promise<gdal.Dataset> {
  const [{ kml }, { DOMParser, onErrorStopParsing }] = await Promise.all([
    import("@tmcw/togeojson"),
    import("@xmldom/xmldom"),
  ]);
  const document = new DOMParser({ onError: onErrorStopParsing }).parseFromString(
    new TextDecoder().decode(bytes),
    "text/xml",
  );
  const isStyle = /^(stroke|fill|icon|label)(-|$)|^style(Url|Hash|MapHash)$|^visibility$/;
  const features = kml(document).features.map(({ geometry, properties }) => ({
    type: "Feature",
    geometry,
    properties: Object.fromEntries(Object.entries(properties ?? {}).filter(([key]) => !isStyle.test(key))),
  }));
  const text = JSON.stringify({ type: "FeatureCollection", name: "KML", features });
  return gdal.drivers.get("GeoJSON").open(text, "r", ["DATE_AS_STRING=YES"]);
}
