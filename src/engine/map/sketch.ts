import type { Block, Picture } from "../imagery/picture.ts";
import { pixelCount, type Size, wholeOf, type Window } from "../imagery/window.ts";
import { copyNearest } from "./sampling.ts";

const BUDGET_MS = 1200;
const FIRST_SAMPLES = 64;
const MAX_SAMPLES = 2 ** 16;

/**
 * A rough picture of a whole flight, to find one's way by until its overview is built. Every sample costs the decoding
 * of a block, so their lattice is made as fine as a second allows.
 */
export async function sketchOf(flight: Picture): Promise<Picture> {
  const startMs = performance.now();
  await sample(flight, FIRST_SAMPLES);
  const affordable = Math.min(MAX_SAMPLES, (FIRST_SAMPLES * BUDGET_MS) / (performance.now() - startMs));
  const lattice = await sample(flight, Math.max(FIRST_SAMPLES, Math.min(affordable, blocksIn(flight))));
  const enlarge = (from: Uint8Array, to: Uint8Array, window: Window, size: Size): void =>
    copyNearest(from, wholeOf(flight), lattice, to, window, size);
  return {
    width: flight.width,
    height: flight.height,
    gsdCm: flight.gsdCm,
    read(window, size = window) {
      const block = emptyBlock(size);
      enlarge(lattice.valid, block.valid, window, size);
      for (const plane of [0, 1, 2]) enlarge(planeOf(lattice, plane), planeOf(block, plane), window, size);
      return Promise.resolve(block);
    },
  };
}

function blocksIn(flight: Size): number {
  return pixelCount(flight) / 128 ** 2;
}

function emptyBlock({ width, height }: Size): Block {
  return { width, height, rgb: new Uint8Array(3 * width * height), valid: new Uint8Array(width * height) };
}

function planeOf({ rgb, valid }: Block, plane: number): Uint8Array {
  return rgb.subarray(plane * valid.length, (plane + 1) * valid.length);
}

async function sample(flight: Picture, count: number): Promise<Block> {
  const spacing = Math.sqrt(pixelCount(flight) / count);
  const lattice = emptyBlock({ width: Math.ceil(flight.width / spacing), height: Math.ceil(flight.height / spacing) });
  for (let i = 0; i < lattice.valid.length; i++) {
    const x = Math.floor((((i % lattice.width) + 0.5) * flight.width) / lattice.width);
    const y = Math.floor(((Math.floor(i / lattice.width) + 0.5) * flight.height) / lattice.height);
    const { rgb, valid } = await flight.read({ x, y, width: 1, height: 1 });
    lattice.valid[i] = valid[0];
    for (const plane of [0, 1, 2]) planeOf(lattice, plane)[i] = rgb[plane];
  }
  return lattice;
}
