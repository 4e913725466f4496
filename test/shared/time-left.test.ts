import { expect, test } from "vitest";
import { timeLeftEstimator, timeLeftText } from "../../src/shared/time-left.ts";

test("the time left follows the recent pace, not a fast start", () => {
  const estimate = timeLeftEstimator();
  expect(estimate(0, 0)).toBeNull();
  expect(estimate(0.5, 2000)).toBeCloseTo(2);
  const later = Array.from({ length: 100 }, (_, second) => estimate(0.501 + second / 1000, 3000 + second * 1000));
  expect(later.at(-1)).toBeCloseTo(400);
});

test("times are rounded as people say them", () => {
  expect([4.2, 150, 7300].map(timeLeftText)).toEqual(["5 s left", "3 min left", "2 h 2 min left"]);
});
