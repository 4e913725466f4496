import type { Block, Picture } from "./picture.ts";
import { split, wholeOf, type Window } from "./window.ts";

/** For each row of the image, the start and end of each stretch that is collar. */
export type Collar = number[][];

/** A speck of shade or glare on the image's edge is no sign of a collar. */
const MIN_EDGE_RUN_PX = 16;
const STRIP_PIXELS = 1 << 23;

function isShade({ rgb, valid }: Block, i: number, shade: number): boolean {
  return rgb[i] === shade && rgb[valid.length + i] === shade && rgb[2 * valid.length + i] === shade;
}

/** Which of pure black (0) and pure white (255) run along the image's edge. */
export async function collarShades(picture: Picture): Promise<number[]> {
  const { width, height } = picture;
  // A whole column of a large file in strips would decode all of it.
  const side = Math.min(height, 64);
  const step = width * height > 64e6 ? Math.max(side, Math.floor(height / 16)) : height;
  const edges: Window[] = [0, height - 1].map((y) => ({ x: 0, y, width, height: 1 }));
  for (const { y, height: rows } of split(wholeOf(picture), width, step)) {
    edges.push(...[0, width - 1].map((x) => ({ x, y, width: 1, height: step < height ? Math.min(side, rows) : rows })));
  }
  const blocks: Block[] = [];
  for (const edge of edges) blocks.push(await picture.read(edge));
  const needed = Math.min(MIN_EDGE_RUN_PX, width, height);
  return [0, 255].filter((shade) =>
    blocks.some((block) => {
      let run = 0;
      return block.valid.some((valid, i) => (run = valid && isShade(block, i, shade) ? run + 1 : 0) >= needed);
    }),
  );
}

interface Region {
  /** Row, start and end of each stretch, until the region is known to touch the edge. */
  waiting: number[];
  touchesEdge: boolean;
  joined?: Region;
}

interface Stretch {
  start: number;
  end: number;
  region: Region;
}

/** Finds the 4-connected regions of those shades that touch the edge, in one pass from top to bottom. */
export async function traceCollar(picture: Picture, shades: number[]): Promise<Collar> {
  const { width, height } = picture;
  const collar: Collar = Array.from({ length: height }, () => []);
  const rootOf = (region: Region): Region => {
    while (region.joined) region = region.joined;
    return region;
  };
  const settle = (region: Region): void => {
    const { waiting } = region;
    if (!region.touchesEdge) return;
    for (let i = 0; i < waiting.length; i += 3) collar[waiting[i]].push(waiting[i + 1], waiting[i + 2]);
    waiting.length = 0;
  };
  const join = (a: Region, b: Region): Region => {
    if (a === b) return a;
    const [kept, absorbed] = a.waiting.length >= b.waiting.length ? [a, b] : [b, a];
    for (const value of absorbed.waiting.splice(0)) kept.waiting.push(value);
    kept.touchesEdge ||= absorbed.touchesEdge;
    absorbed.joined = kept;
    return kept;
  };
  const above: Stretch[][] = shades.map(() => []);
  for (const strip of split(wholeOf(picture), width, Math.ceil(STRIP_PIXELS / width))) {
    const block = await picture.read(strip);
    for (let y = strip.y; y < strip.y + strip.height; y++) {
      for (const [index, shade] of shades.entries()) {
        const previous = above[index];
        let first = 0;
        above[index] = stretchesOf(block, y - strip.y, shade).map(([start, end]) => {
          const touchesEdge = y === 0 || y === height - 1 || start === 0 || end === width;
          let region: Region = { waiting: [y, start, end], touchesEdge };
          while (first < previous.length && previous[first].end <= start) first++;
          for (let i = first; i < previous.length && previous[i].start < end; i++) {
            region = join(rootOf(previous[i].region), region);
          }
          settle(region);
          return { start, end, region };
        });
      }
    }
  }
  return collar;
}

function stretchesOf(block: Block, row: number, shade: number): [number, number][] {
  const stretches: [number, number][] = [];
  const offset = row * block.width;
  for (let x = 0; x < block.width; x++) {
    const start = x;
    while (x < block.width && isShade(block, offset + x, shade)) x++;
    if (x > start) stretches.push([start, x]);
  }
  return stretches;
}

/** `block` holds `window`, perhaps resampled. */
export function clearCollar(collar: Collar, window: Window, { width, height, valid }: Block): void {
  const column = (x: number): number =>
    Math.max(0, Math.min(width, Math.ceil(((x - window.x) * width) / window.width - 0.5)));
  for (let row = 0; row < height; row++) {
    const stretches = collar[window.y + Math.floor(((row + 0.5) * window.height) / height)];
    for (let i = 0; i < stretches.length; i += 2) {
      valid.fill(0, row * width + column(stretches[i]), row * width + column(stretches[i + 1]));
    }
  }
}
