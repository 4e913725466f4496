import { NO_CLASS } from "../../shared/model.ts";
import { packPixel, type Sample } from "./sample.ts";

/**
 * The sample as a flight `factor` times higher would see it. A majority vote would lose thin leaves and seedlings, so
 * the mixed pixels that hold most plant are labelled as plant until the plants' area is what it was.
 */
export function shrink(sample: Sample, factor: number, classCount: number): Sample {
  const [width, height] = [sample.width, sample.height].map((length) => Math.max(1, Math.floor(length / factor)));
  const [columns, rows] = [Math.min(factor, sample.width), Math.min(factor, sample.height)];
  const area = columns * rows;
  const pixels = new Int32Array(width * height);
  const mixed: { at: number; plant: number }[] = [];
  const votes = new Uint32Array(classCount);
  let plantArea = 0;
  for (let at = 0; at < pixels.length; at++) {
    const corner = Math.floor(at / width) * factor * sample.width + (at % width) * factor;
    let red = 0;
    let green = 0;
    let blue = 0;
    let labelled = 0;
    for (let index = 0; index < classCount; index++) votes[index] = 0;
    for (let row = 0; row < rows; row++) {
      for (let i = corner + row * sample.width, end = i + columns; i < end; i++) {
        const pixel = sample.pixels[i];
        red += pixel & 255;
        green += (pixel >> 8) & 255;
        blue += (pixel >> 16) & 255;
        if (pixel >>> 24 === NO_CLASS) continue;
        votes[pixel >>> 24]++;
        labelled++;
      }
    }
    const plant = 1 - votes[0] / labelled;
    let label = plant > 0 ? 1 : 0;
    for (let index = 2; index < classCount; index++) if (votes[index] > votes[label] && plant > 0) label = index;
    if (2 * labelled <= area) label = NO_CLASS;
    else if (plant > 0 && plant < 1) {
      mixed.push({ at, plant });
      plantArea += plant;
    }
    pixels[at] = packPixel(Math.round(red / area), Math.round(green / area), Math.round(blue / area), label);
  }
  for (const { at } of mixed.sort((a, b) => b.plant - a.plant).slice(Math.round(plantArea))) pixels[at] &= 0xffffff;
  return { width, height, pixels };
}
