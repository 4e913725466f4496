import { uniformInt } from "pure-rand/distribution/uniformInt";
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";
import { NO_CLASS } from "../../shared/model.ts";
import { copyShared, grow, intersect, pixelCount, type Size, split, wholeOf, type Window } from "../imagery/window.ts";
import type { LabelReader } from "../labels/labelled.ts";

const BLOCK_PX = 2048;

export interface ClassMap extends Size {
  classCount: number;
  read: LabelReader;
}

export interface RandomPoint {
  column: number;
  row: number;
  stratum: number;
}

/** Marks each pixel that lies within `reach` steps of a marked one, along one axis. */
function widen(marks: Uint8Array, lines: number, length: number, lineStep: number, step: number, reach: number): void {
  for (let line = 0; line < lines; line++) {
    for (let i = 0, at = line * lineStep, painted = 0; i < length; i++, at += step) {
      if (marks[at] !== 1) continue;
      for (painted = Math.max(painted, i - reach); painted <= Math.min(length - 1, i + reach); painted++) {
        marks[line * lineStep + painted * step] ||= 2;
      }
    }
  }
  for (let i = 0; i < marks.length; i++) marks[i] &&= 1;
}

/** A pixel's stratum is its class, except that soil within `edgePx` of a plant has its own, after the last class. */
async function strataIn(map: ClassMap, window: Window, edgePx: number): Promise<Uint8Array> {
  const wider = intersect(grow(window, edgePx), wholeOf(map))!;
  const classes = await map.read(wider);
  const near = new Uint8Array(classes.length);
  for (let i = 0; i < near.length; i++) if (classes[i] !== 0 && classes[i] !== NO_CLASS) near[i] = 1;
  widen(near, wider.height, wider.width, wider.width, 1, edgePx);
  widen(near, wider.width, wider.height, 1, wider.width, edgePx);
  for (let i = 0; i < near.length; i++) near[i] = near[i] && classes[i] === 0 ? map.classCount : classes[i];
  const strata = new Uint8Array(pixelCount(window));
  copyShared(near, wider, strata, window);
  return strata;
}

/** The pixels of each stratum. */
export async function countStrata(
  map: ClassMap,
  edgePx: number,
  onBlock?: (fraction: number) => void,
): Promise<number[]> {
  const pixels = new Float64Array(256);
  for (const window of split(wholeOf(map), BLOCK_PX)) {
    onBlock?.(window.y / map.height);
    const strata = await strataIn(map, window, edgePx);
    for (let i = 0; i < strata.length; i++) pixels[strata[i]]++;
  }
  return [...pixels.subarray(0, map.classCount + 1)];
}

/** Draws each stratum's points independently, each pixel being as likely as any other, and mixes them all. */
export async function drawPoints(
  map: ClassMap,
  edgePx: number,
  strata: { pixels: number; points: number }[],
  seed: number,
  onBlock?: (fraction: number) => void,
): Promise<RandomPoint[]> {
  const random = xoroshiro128plus(seed);
  const waiting = strata.map(({ pixels, points }) =>
    Array.from({ length: points }, () => ({
      rank: uniformInt(random, 0, pixels - 1),
      turn: uniformInt(random, 0, 2 ** 31),
    })).sort((a, b) => b.rank - a.rank),
  );
  const nextRank = Float64Array.from({ length: 256 }, (_, stratum) => waiting[stratum]?.at(-1)?.rank ?? -1);
  const seen = new Float64Array(256);
  const points: (RandomPoint & { turn: number })[] = [];
  for (const window of split(wholeOf(map), BLOCK_PX)) {
    onBlock?.(window.y / map.height);
    const block = await strataIn(map, window, edgePx);
    for (let i = 0; i < block.length; i++) {
      const stratum = block[i];
      while (nextRank[stratum] === seen[stratum]) {
        const { turn } = waiting[stratum].pop()!;
        points.push({
          column: window.x + (i % window.width),
          row: window.y + Math.floor(i / window.width),
          stratum,
          turn,
        });
        nextRank[stratum] = waiting[stratum].at(-1)?.rank ?? -1;
      }
      seen[stratum]++;
    }
  }
  return points.sort((a, b) => a.turn - b.turn).map(({ column, row, stratum }) => ({ column, row, stratum }));
}
