import type { Sample } from "./sample.ts";

/** How a square tile lies on a sample. */
export interface View {
  /** Where the tile's centre falls, in pixels from the centre of the sample's first pixel. */
  x: number;
  y: number;
  /** The step in the sample for one pixel across the tile, and for one pixel down it. */
  across: readonly [number, number];
  down: readonly [number, number];
  /** Perspective: the change in distance for one pixel across and down. */
  tilt: readonly [number, number];
}

function mirrored(index: number, length: number): number {
  if (index >= 0 && index < length) return index;
  const folded = (index < 0 ? -1 - index : index) % (2 * length);
  return folded < length ? folded : 2 * length - 1 - folded;
}

/** Red and blue are mixed in one multiplication. `share` is b's, out of 256. */
function mix(a: number, b: number, share: number): number {
  const redBlue = Math.imul(a & 0xff00ff, 256 - share) + Math.imul(b & 0xff00ff, share) + 0x800080;
  const green = (a & 0xff00) * (256 - share) + (b & 0xff00) * share + 0x8000;
  return ((redBlue >>> 8) & 0xff00ff) | ((green >>> 8) & 0xff00);
}

/** Cuts a tile from a sample, which is mirrored beyond its edges. Colours are interpolated, and labels voted on. */
export function warp(sample: Sample, view: View, side: number): Int32Array {
  const { width, height, pixels } = sample;
  const tile = new Int32Array(side * side);
  const [[acrossX, acrossY], [downX, downY], [tiltX, tiltY]] = [view.across, view.down, view.tilt];
  for (let v = -side / 2, at = 0; v < side / 2; v++) {
    for (let u = -side / 2; u < side / 2; u++, at++) {
      const nearness = 256 / (1 + tiltX * u + tiltY * v);
      const x = Math.floor(view.x * 256 + (acrossX * u + downX * v) * nearness + 0.5) | 0;
      const y = Math.floor(view.y * 256 + (acrossY * u + downY * v) * nearness + 0.5) | 0;
      const left = mirrored(x >> 8, width);
      const top = mirrored(y >> 8, height) * width;
      const a = pixels[top + left];
      const dx = x & 255;
      const dy = y & 255;
      if (dx === 0 && dy === 0) {
        tile[at] = a;
        continue;
      }
      const right = mirrored((x >> 8) + 1, width);
      const bottom = mirrored((y >> 8) + 1, height) * width;
      const b = pixels[top + right];
      const c = pixels[bottom + left];
      const d = pixels[bottom + right];
      let label = (dy < 128 ? (dx < 128 ? a : b) : dx < 128 ? c : d) >>> 24;
      if (((a ^ b) | (a ^ c) | (a ^ d)) >>> 24 !== 0) {
        const above = (a >>> 24 === label ? 256 - dx : 0) + (b >>> 24 === label ? dx : 0);
        const below = (c >>> 24 === label ? 256 - dx : 0) + (d >>> 24 === label ? dx : 0);
        const outvoted = above * (256 - dy) + below * dy < 128 * 256;
        if (outvoted) label = (a >>> 24 !== label ? a : b >>> 24 !== label ? b : c >>> 24 !== label ? c : d) >>> 24;
      }
      tile[at] = mix(mix(a, b, dx), mix(c, d, dx), dy) | (label << 24);
    }
  }
  return tile;
}

/** Softens a tile in place, as a lens or a slow shutter does. `amount` runs from 0 to 1. */
export function blur(tile: Int32Array, side: number, amount: number): void {
  const share = Math.round(amount * 170);
  for (const step of [1, side]) {
    const before = tile.slice();
    for (let line = 0; line < side; line++) {
      for (let along = 1, at = line * (side / step) + step; along < side - 1; along++, at += step) {
        tile[at] = mix(before[at], mix(before[at - step], before[at + step], 128), share) | (before[at] & 0xff000000);
      }
    }
  }
}
