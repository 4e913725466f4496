import type { Point } from "./frame.ts";

/** An outer ring and then its holes, each closed. */
export type Polygon = Point[][];

export function contains(polygon: Polygon, [x, y]: Point): boolean {
  let inside = false;
  for (const ring of polygon) {
    for (let i = 1; i < ring.length; i++) {
      const [[x0, y0], [x1, y1]] = [ring[i - 1], ring[i]];
      if (y0 > y !== y1 > y && x < x0 + ((y - y0) / (y1 - y0)) * (x1 - x0)) inside = !inside;
    }
  }
  return inside;
}

/** A ring that lies inside one of the polygons becomes a hole in it. Any other is a new polygon. */
export function withRing(polygons: Polygon[], ring: Point[]): Polygon[] {
  const host = polygons.findIndex((polygon) => ring.every((corner) => contains(polygon, corner)));
  return host < 0 ? [...polygons, [ring]] : polygons.with(host, [...polygons[host], ring]);
}
