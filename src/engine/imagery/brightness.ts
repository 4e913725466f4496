import { InputError } from "../../shared/errors.ts";
import type { Reading } from "../../shared/flight.ts";

type Brightness = Pick<Reading, "scale" | "gamma">;

const SCALES = [1, 255, 4095, 65535];

/** White is a reflectance of 0.3, which cameras' software stores as a fraction, in 10,000ths or in 32,768ths. */
const REFLECTANCE_WHITE: Record<number, number> = { 1: 0.3, 4095: 3000, 65535: 9830 };

/** One scale for the whole flight. `values` are a sample of its valid pixels. */
export function findBrightness(
  path: string,
  values: Float32Array,
  { isFloat, isMultispectral }: { isFloat: boolean; isMultispectral: boolean },
): Brightness {
  if (values.length === 0) return { scale: 255, gamma: 1 };
  const sorted = values.toSorted();
  const quantile = (share: number): number => sorted[Math.floor(share * (sorted.length - 1))];
  // Resampled floats overshoot at glints, and one hot pixel must not darken a whole flight.
  const brightest = quantile(0.999) / (isFloat ? 2 : 1);
  const scale = SCALES.find((candidate) => brightest <= candidate);
  if (!scale) {
    throw new InputError(`${path}: its values reach ${quantile(0.999)}. Give the value that is white with --scale.`);
  }
  const isReflectance = isMultispectral && scale !== 255 && quantile(0.5) < scale / 4;
  return isReflectance ? { scale: REFLECTANCE_WHITE[scale], gamma: 2.2 } : { scale, gamma: 1 };
}

export function toBytes(values: Float32Array, { scale, gamma }: Brightness): Uint8Array {
  const bytes = new Uint8ClampedArray(values.length);
  if (gamma === 1) {
    const factor = 255 / scale;
    for (let i = 0; i < values.length; i++) bytes[i] = values[i] * factor;
  } else {
    for (let i = 0; i < values.length; i++) bytes[i] = 255 * (values[i] / scale) ** (1 / gamma);
  }
  return new Uint8Array(bytes.buffer);
}
