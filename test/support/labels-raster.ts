import { FLIGHT_GRID, maskOf, writeMask } from "./masks.ts";

/** Writes labels over the default flight of `trial.ts`, or `eastM` metres to the east of it. */
export function writeLabelRaster(path, names, classAt, { eastM = 0 } = {}) {
  const transform = FLIGHT_GRID.transform.with(0, FLIGHT_GRID.transform[0] + eastM);
  return writeMask(path, maskOf(400, 300, classAt), { ...FLIGHT_GRID, transform, names });
}
