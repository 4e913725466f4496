import { expect, test } from "vitest";
import { rangeOf } from "../../src/shared/ramp.ts";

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
