import { expect, test } from "vitest";
import { plainNotes } from "../../../src/renderer/compare/notes.ts";

test("notes lose their folders and their flags, and nothing else", () => {
  expect(
    plainNotes([
      "/my data/truth.png holds only 0 and 255. If it means no label, add --white unlabelled.",
      "In C:\\Trials 2026\\truth.tif, crop and weed are merged into vegetation.",
      "--map names potato, which is not a class here.",
      "/data/a.tif names no classes, so its numbers are read as those of /project/models/b.onnx.",
      "In truth.tif, crop/weed is taken as crop.",
    ]),
  ).toEqual([
    "truth.png holds only 0 and 255.",
    "In truth.tif, crop and weed are merged into vegetation.",
    "a.tif names no classes, so its numbers are read as those of b.onnx.",
    "In truth.tif, crop/weed is taken as crop.",
  ]);
});
