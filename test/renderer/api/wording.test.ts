import { expect, test } from "vitest";
import { plainMessage, plainNotes } from "../../../src/renderer/api/wording.ts";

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

test("a cure by a flag becomes the window's own, and the cause stays whole", () => {
  expect(plainMessage("/a --b/c.csv: already exists. Write the result somewhere else, or add --overwrite.")).toBe(
    "/a --b/c.csv: already exists. Choose another name, or tick Overwrite.",
  );
  const unknown = "The classes differ. --rename joins them. Check the result.";
  expect(plainMessage(unknown)).toBe(unknown);
  expect(plainMessage(unknown, "")).toBe("The classes differ. Check the result.");
});
