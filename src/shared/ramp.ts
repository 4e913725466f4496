import { rgbOf } from "./model.ts";

/** Viridis, by van der Walt and Smith (CC0): even in lightness, and the same order to colour-blind eyes. */
export const RAMP = ["#440154", "#443983", "#31688e", "#21918c", "#35b779", "#90d743", "#fde725"];

/** The colour at a share of a ramp's length, from 0 to 1, as `#rrggbb`. */
export function rampColour(share: number, stops: string[] = RAMP): string {
  const place = Math.max(0, Math.min(1, share)) * (stops.length - 1);
  const [from, to] = [Math.floor(place), Math.ceil(place)].map((stop) => rgbOf(stops[stop]));
  const mixed = from.map((value, band) => Math.round(value + (to[band] - value) * (place % 1)));
  return `#${mixed.map((value) => value.toString(16).padStart(2, "0")).join("")}`;
}

export type Range = [low: number, high: number];

/** Round limits that hold all the values, so that differences between plots show however small the cover. */
export function rangeOf(values: (number | null)[], digits?: number): Range | null {
  const known = values.filter((value) => value !== null);
  if (known.length === 0) return null;
  const [least, most] = [known.reduce((a, b) => Math.min(a, b)), known.reduce((a, b) => Math.max(a, b))];
  const step = digits !== undefined ? 10 ** -digits : most - least > 20 ? 5 : most - least > 2 ? 1 : 0.1;
  const [low, high] = [Math.floor(least / step) * step, Math.ceil(most / step) * step];
  return high > low ? [low, high] : low >= step ? [low - step, low] : [low, low + step];
}
