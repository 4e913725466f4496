import { expect, test } from "vitest";
import { sortedIndices } from "../../../src/renderer/widgets/sorting.ts";

const sorted = (cells, descending) => sortedIndices(cells, descending).map((index) => cells[index]);

test("plot names sort as people count", () => {
  expect(sorted(["P10", "P2", "P100", "P1"], false)).toEqual(["P1", "P2", "P10", "P100"]);
});

test("numbers sort by value, and a plot with no value is last either way", () => {
  expect(sorted([0.5, null, -3, 0.25, 0], false)).toEqual([-3, 0, 0.25, 0.5, null]);
  expect(sorted([0.5, null, -3, 0.25, 0], true)).toEqual([0.5, 0.25, 0, -3, null]);
});
