import type { Assurance } from "../../shared/spraying.ts";
import type { ModelFile } from "./model-file.ts";

export type RangedModel = Pick<ModelFile, "path" | "metadata">;

/** A model that learnt from one flight has a range of one size, which rounding must not put that flight outside. */
const SLACK = 1.01;

export const centimetres = (cm: number): string => `${Number(cm.toPrecision(3))} cm`;

export function rangeVerdict(model: RangedModel | null, gsdCm: number | null): Pick<Assurance, "inRange" | "range"> {
  if (gsdCm === null)
    return { inRange: null, range: "The pixel size is unknown, so it may lie outside the model's range." };
  const { gsd_range_cm: stated, resolution } = model?.metadata ?? {};
  // Finer pixels are resampled to a model's resolution, but coarser ones gain no detail by it.
  const [finest, coarsest] = resolution ? [0, stated?.[1] ?? 1.25 * resolution] : (stated ?? []);
  if (finest === undefined || coarsest === undefined) {
    const what = model?.path === null ? "A colour rule has" : "The model states";
    return { inRange: null, range: `${what} no range of pixel sizes; this flight's is ${centimetres(gsdCm)}.` };
  }
  const inRange = gsdCm * SLACK >= finest && gsdCm <= coarsest * SLACK;
  const limits = `${finest > 0 ? centimetres(finest) : "up"} to ${centimetres(coarsest)}`;
  return {
    inRange,
    range: `The pixel size, ${centimetres(gsdCm)}, is ${inRange ? "within" : "outside"} the model's range (${limits}).`,
  };
}

/** Empty unless the pixels are known to be finer or coarser than any that the model learnt from. */
export function rangeNotes(model: RangedModel | null, gsdCm: number | null): string[] {
  const { inRange, range } = rangeVerdict(model, gsdCm);
  return inRange === false ? [`${range} Its cover may be far off: check it, or teach the model on this flight.`] : [];
}
