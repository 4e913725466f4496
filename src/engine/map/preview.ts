import { LRUCache } from "lru-cache";
import pLimit from "p-limit";
import { minPreviewZoom } from "../../shared/frame.ts";
import { NO_CLASS } from "../../shared/model.ts";
import type { Picture } from "../imagery/picture.ts";
import { pixelCount } from "../imagery/window.ts";
import { overlapped } from "../overlapped.ts";
import type { Segmenter } from "../segmentation/segmenter.ts";
import type { Tile } from "../segmentation/tiling.ts";
import { paintClasses } from "./paint.ts";
import type { Painter, TileRequest } from "./painter.ts";
import { copyNearest } from "./sampling.ts";
import { withWarmFlight, withWarmSegmenter } from "./warm.ts";

const KEPT_PIXELS = 192e6;
const TILES_AT_ONCE = 2;

const cores = new LRUCache<string, Uint8Array>({ maxSize: KEPT_PIXELS, sizeCalculation: (values) => values.length });

/** Map tiles share the network's, so they are drawn one at a time, and none is segmented twice. */
const inTurn = pLimit(1);

async function classesFor(
  request: TileRequest<"preview">,
  picture: Picture,
  segmenter: Segmenter,
): Promise<Uint8Array> {
  const { flight, sampling, signal } = request;
  const { sha256, output } = segmenter.model;
  const coreOf = async (tile: Tile): Promise<Uint8Array> => {
    const key = [flight.version, sha256, output, tile.core.x, tile.core.y].join();
    const classes = cores.get(key) ?? (await segmenter.segmentTile(picture, tile, { signal })).classes;
    cores.set(key, classes);
    return classes;
  };
  const values = new Uint8Array(pixelCount(sampling.size)).fill(NO_CLASS);
  for await (const [{ core }, classes] of overlapped(
    segmenter.tilesOver(picture, sampling.window),
    TILES_AT_ONCE,
    coreOf,
  )) {
    copyNearest(classes, core, core, values, sampling.window, sampling.size);
  }
  return values;
}

/** Segments the flight's own pixels on the tiles of a full run, so what it shows is what a full run will give. */
export const paintPreview: Painter<"preview"> = async (request) => {
  const { layer, project, flight, zoom, sampling } = request;
  if (zoom < minPreviewZoom(flight.placement)) return null;
  return withWarmFlight(project, flight, (picture) =>
    withWarmSegmenter(project, layer.model, async (segmenter) => {
      const values = await inTurn(() => classesFor(request, picture, segmenter));
      return paintClasses(sampling, values, segmenter.model.classes, layer.hidden);
    }),
  );
};
