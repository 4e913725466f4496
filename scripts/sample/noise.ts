import { uniformFloat64 } from "pure-rand/distribution/uniformFloat64";
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";

const generator = xoroshiro128plus(2027);

export const between = (low: number, high: number): number => low + (high - low) * uniformFloat64(generator);

export function smoothStep(from: number, to: number, value: number): number {
  const t = Math.min(1, Math.max(0, (value - from) / (to - from)));
  return t * t * (3 - 2 * t);
}

const lattice = Float32Array.from({ length: 512 * 512 }, () => between(-1, 1));
const at = (x: number, y: number): number => lattice[(y & 511) * 512 + (x & 511)];

/** Smooth noise from −1 to 1, with features about one unit across. */
export function noise(x: number, y: number): number {
  const [left, top] = [Math.floor(x), Math.floor(y)];
  const [across, down] = [smoothStep(0, 1, x - left), smoothStep(0, 1, y - top)];
  const upper = at(left, top) * (1 - across) + at(left + 1, top) * across;
  const lower = at(left, top + 1) * (1 - across) + at(left + 1, top + 1) * across;
  return upper * (1 - down) + lower * down;
}

/** Noise with finer detail laid over it, each layer turned so that the lattice does not show. */
export function roughNoise(x: number, y: number): number {
  return (
    0.6 * noise(0.8 * x + 0.6 * y, 0.8 * y - 0.6 * x) +
    0.3 * noise(2.1 * x - 0.7 * y + 91, 2.1 * y + 0.7 * x) +
    0.2 * noise(4.3 * x + 17, 4.3 * y + 53)
  );
}
