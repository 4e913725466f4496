/**
 * The map has no basemap, so it shows a flight in a frame of its own: metres east and north of an origin nearby,
 * magnified and passed off as Web Mercator metres. A 1 mm flight is then sharp at zoom 21, within MapLibre's limits.
 * The longitudes and latitudes that the map deals in are the frame's, not the Earth's.
 */
const MAGNIFICATION = 64;
const MERCATOR_RADIUS_M = 6378137;
const FRAME_RADIUS_M = MERCATOR_RADIUS_M / MAGNIFICATION;
const FRAME_WIDTH_M = 2 * Math.PI * FRAME_RADIUS_M;
const DEGREES = 180 / Math.PI;

export const TILE_SIZE_PX = 512;
export const MAX_TILE_ZOOM = 24;

export type Point = [x: number, y: number];
/** In GDAL's order: x′ = a[0] + a[1]·x + a[2]·y, and y′ = a[3] + a[4]·x + a[5]·y. */
export type Affine = [number, number, number, number, number, number];

/** Where a flight lies. Its pixels, masks and plots all reach the map through `frameFromPixel`, so they line up. */
export interface Placement {
  width: number;
  height: number;
  frameFromPixel: Affine;
  /** Null where the pixel size is unknown: the frame's metres then mean nothing, so show distances in pixels. */
  gsdCm: number | null;
  /** The flight's own coordinates. */
  crs: { name: string; fromPixel: Affine } | null;
  /** True longitude and latitude, for display: straight lines about the flight's centre. */
  earthFromPixel: Affine | null;
}

export function applyAffine(a: Affine, [x, y]: Point): Point {
  return [a[0] + a[1] * x + a[2] * y, a[3] + a[4] * x + a[5] * y];
}

export function invertAffine([x0, a, b, y0, c, d]: Affine): Affine {
  const det = a * d - b * c;
  return [(b * y0 - d * x0) / det, d / det, -b / det, (c * x0 - a * y0) / det, -c / det, a / det];
}

/** The affine that does `inner`, then `outer`. */
export function composeAffine(outer: Affine, inner: Affine): Affine {
  const [, a, b, , c, d] = outer;
  const [x0, y0] = applyAffine(outer, [inner[0], inner[3]]);
  const [, e, f, , g, h] = inner;
  return [x0, a * e + b * g, a * f + b * h, y0, c * e + d * g, c * f + d * h];
}

/** From a flight's pixels, whose top left corner is 0, 0, to the map's [lng, lat]. */
export function mapFromPixel({ frameFromPixel }: Placement, pixel: Point): Point {
  const [eastM, northM] = applyAffine(frameFromPixel, pixel);
  return [(eastM / FRAME_RADIUS_M) * DEGREES, Math.atan(Math.sinh(northM / FRAME_RADIUS_M)) * DEGREES];
}

export function pixelFromMap({ frameFromPixel }: Placement, [lng, lat]: Point): Point {
  const frame: Point = [(lng / DEGREES) * FRAME_RADIUS_M, Math.asinh(Math.tan(lat / DEGREES)) * FRAME_RADIUS_M];
  return applyAffine(invertAffine(frameFromPixel), frame);
}

export function mapBounds(placement: Placement): [west: number, south: number, east: number, north: number] {
  const { width, height } = placement;
  const corners = [0, width].flatMap((x) => [0, height].map((y) => mapFromPixel(placement, [x, y])));
  const lngs = corners.map(([lng]) => lng);
  const lats = corners.map(([, lat]) => lat);
  return [Math.min(...lngs), Math.min(...lats), Math.max(...lngs), Math.max(...lats)];
}

/** The ground that one CSS pixel of the map spans: 1.2 mm at zoom 20. */
export function metresPerScreenPx(zoom: number): number {
  return FRAME_WIDTH_M / TILE_SIZE_PX / 2 ** zoom;
}

/** The zoom at which a pixel of the flight is as large as one of the screen. */
export function nativeZoom({ frameFromPixel: [, a, b, , c, d] }: Placement): number {
  return Math.log2(metresPerScreenPx(0) / Math.min(Math.hypot(a, c), Math.hypot(b, d)));
}

/** A tile source's `maxzoom`. Tiles go past the flight's own pixels, so that a turned grid keeps straight edges. */
export function maxTileZoom(placement: Placement): number {
  return Math.min(MAX_TILE_ZOOM, Math.ceil(nativeZoom(placement)) + 3);
}

/** A flight of up to this many pixels is previewed at any zoom. */
const WHOLE_PREVIEW_PX = 40e6;

/** A preview segments at full resolution, so further out than this it would be a full run: its tiles are empty. */
export function minPreviewZoom(placement: Placement): number {
  return placement.width * placement.height <= WHOLE_PREVIEW_PX ? 0 : Math.round(nativeZoom(placement)) - 2;
}

export interface TileId {
  z: number;
  x: number;
  y: number;
}

export function frameFromTilePixel({ z, x, y }: TileId): Affine {
  const stepM = metresPerScreenPx(z);
  const sideM = stepM * TILE_SIZE_PX;
  return [x * sideM - FRAME_WIDTH_M / 2, stepM, 0, FRAME_WIDTH_M / 2 - y * sideM, 0, -stepM];
}
