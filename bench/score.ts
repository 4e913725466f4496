// node bench/score.ts ../shared/data [REPEATS]
// Scores the potato test mosaic against itself moved by three pixels, laid out REPEATS × REPEATS times.
// `reference.py ../shared/data --time` in test/engine/evaluation/fixtures does the same with SciPy.
import { mkdtempDisposableSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { runCommand } from "../src/engine/commands/index.ts";
import { createRaster } from "../src/engine/imagery/raster.ts";
import { copyShared, pixelCount, split, wholeOf } from "../src/engine/imagery/window.ts";
import { Mask } from "../src/engine/labels/mask.ts";

const [data, repeats = "1"] = process.argv.slice(2);
const mosaic = wholeOf({ width: 3 * 640, height: 10 * 640 });
const labels = new Uint8Array(pixelCount(mosaic));
for (const tile of split(mosaic, 640)) {
  using mask = new Mask(join(data, `labelled/potato/test/masks/tile_${11 + tile.x / 640}_${tile.y / 640}.png`));
  copyShared(await mask.read(wholeOf(tile)), tile, labels, mosaic);
}
const { width, height } = mosaic;
const moved = labels.map(
  (_, i) => labels[((Math.floor(i / width) + height - 1) % height) * width + ((i + width - 3) % width)],
);

using folder = mkdtempDisposableSync(join(tmpdir(), "orthocover-bench-"));
const grid = { width: width * Number(repeats), height: height * Number(repeats), mapFromPixel: null, crs: null };
const [prediction, reference] = [moved, labels].map((pixels, index) => {
  const path = join(folder.path, `${index}.tif`);
  const raster = createRaster(path, grid, 1);
  for (const { x, y } of split(wholeOf(grid), width, height))
    raster.bands.get(1).pixels.write(x, y, width, height, pixels);
  raster.close();
  return path;
});

const before = process.cpuUsage();
const { classes } = await runCommand(
  "score",
  { prediction, reference },
  { progress() {}, warn() {}, signal: new AbortController().signal },
);
const { user, system } = process.cpuUsage(before);
console.log(classes.map(({ bf, hd95_px }) => ({ bf, hd95_px })));
const peakMb = Math.round(process.resourceUsage().maxRSS / 1024);
console.log(
  `${(pixelCount(grid) / 1e6).toFixed(1)} Mpx: ${((user + system) / 1e6).toFixed(2)} s of CPU time, peak memory ${peakMb} MB`,
);
