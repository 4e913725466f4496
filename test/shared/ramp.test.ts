import { expect, test } from "vitest";
import { rampColour, rangeOf } from "../../src/shared/ramp.ts";

test.each([
  [
    [12.3, null, 71],
    [10, 75],
  ],
  [
    [0.42, 1.18],
    [0.4, 1.2],
  ],
  [
    [0, 0],
    [0, 0.1],
  ],
  [[100], [99.9, 100]],
])("the ramp for %j runs over %j", (percents, range) => {
  expect(rangeOf(percents)).toEqual(range.map((end) => expect.closeTo(end)));
});

test("plots that were not seen have no ramp", () => {
  expect(rangeOf([null, null])).toBeNull();
});

test("a colour lies between its stops, and stays at the last beyond them", () => {
  expect([0.25, 2].map((share) => rampColour(share, ["#000000", "#14ff00", "#ffffff"]))).toEqual([
    "#0a8000",
    "#ffffff",
  ]);
});
