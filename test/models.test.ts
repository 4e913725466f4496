import { statSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { scoreTrial, scoreVegetation } from "../bench/training-scores.ts";
import { readModelFile } from "../src/engine/segmentation/model-file.ts";
import { decodeTrained } from "../src/engine/training/trained-model.ts";
import { noSharedData } from "./support/files.ts";

test.each(["vegetation", "crop-weed"])(
  "%s is small, can be trained further, and saw only licensed training sets",
  (name) => {
    const file = readModelFile(name);
    expect(statSync(file.path).size).toBeLessThan(5e6);
    const sets = decodeTrained(file).provenance.data.map((set) => set.name);
    expect(sets).toEqual(
      ["potato", "maize", "wheat", "oilseed-rape", "soy", "cauliflower"].map((set) => `${set}/train`),
    );
  },
);

describe.skipIf(noSharedData)("vegetation", () => {
  // The IoU of the better of Canopeo's and FIELDimageR's rules.
  test.each([
    ["potato", 0.862],
    ["maize", 0.259],
    ["wheat", 0.693],
    ["oilseed-rape", 0.891],
    ["soy", 0.73],
  ])("beats both colour rules on %s", async (crop, rules) => {
    expect((await scoreVegetation("vegetation", crop))[0].iou).toBeGreaterThan(rules);
  });

  test("keeps the cover of potatoes seen from 4 and 8 times higher", async () => {
    for (const { coverRatio } of await scoreVegetation("vegetation", "potato", [4, 8])) {
      expect(Math.abs(coverRatio - 1)).toBeLessThan(0.1);
    }
  });

  test.each([
    [30, 0, 0.5],
    [40, 10, 20],
    [70, 76, 92],
  ])("on day %i of the potato trial, the plots average %d to %d percent", async (day, low, high) => {
    const { percent, correlation } = await scoreTrial("vegetation", day);
    expect(percent).toBeGreaterThanOrEqual(low);
    expect(percent).toBeLessThan(high);
    if (day === 40) expect(correlation).toBeGreaterThan(0.97);
  });
});
