import fc from "fast-check";
import { expect, test } from "vitest";
import {
  applyAffine,
  frameFromTilePixel,
  invertAffine,
  mapFromPixel,
  MAX_TILE_ZOOM,
  maxTileZoom,
  minPreviewZoom,
  nativeZoom,
  pixelFromMap,
} from "../../src/shared/frame.ts";

const placed = (pixelM, turn = 0, side = 1000) => {
  const [cos, sin] = [pixelM * Math.cos(turn), pixelM * Math.sin(turn)];
  return { width: side, height: side, frameFromPixel: [-300, cos, sin, 120, sin, -cos] };
};

const placements = fc
  .tuple(fc.double({ min: 0.0003, max: 0.5, noNaN: true }), fc.double({ min: -3, max: 3, noNaN: true }))
  .map(([pixelM, turn]) => placed(pixelM, turn));
const pixels = fc.tuple(fc.integer({ min: 0, max: 20_000 }), fc.integer({ min: 0, max: 20_000 }));

test("a pixel comes back from the map", () => {
  fc.assert(
    fc.property(placements, pixels, (placement, pixel) => {
      const [x, y] = pixelFromMap(placement, mapFromPixel(placement, pixel));
      expect(Math.hypot(x - pixel[0], y - pixel[1])).toBeLessThan(1e-4);
    }),
    { seed: 1 },
  );
});

test("tiles put a pixel where the slippy map formula puts its longitude and latitude", () => {
  fc.assert(
    fc.property(placements, pixels, fc.integer({ min: 0, max: MAX_TILE_ZOOM }), (placement, pixel, z) => {
      const [lng, lat] = mapFromPixel(placement, pixel);
      const radians = (lat * Math.PI) / 180;
      const x = ((lng + 180) / 360) * 2 ** z;
      const y = ((1 - Math.log(Math.tan(radians) + 1 / Math.cos(radians)) / Math.PI) / 2) * 2 ** z;
      const tile = { z, x: Math.floor(x), y: Math.floor(y) };
      const found = applyAffine(invertAffine(frameFromTilePixel(tile)), applyAffine(placement.frameFromPixel, pixel));
      expect(found[0]).toBeCloseTo((x - tile.x) * 512, 3);
      expect(found[1]).toBeCloseTo((y - tile.y) * 512, 3);
    }),
    { seed: 2 },
  );
});

test("a 1 mm flight is drawn past its own pixels within MapLibre's zooms", () => {
  expect(maxTileZoom(placed(0.001))).toBeGreaterThan(nativeZoom(placed(0.001)) + 2);
  expect(MAX_TILE_ZOOM).toBeLessThanOrEqual(25);
});

test("a small flight is previewed whole, and a huge one only close up", () => {
  expect(minPreviewZoom(placed(0.01))).toBe(0);
  expect(nativeZoom(placed(0.01, 0, 30_000)) - minPreviewZoom(placed(0.01, 0, 30_000))).toBeLessThanOrEqual(2.5);
});
