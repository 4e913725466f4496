import { expect, test } from "vitest";
import { openSessionPool } from "../../../src/engine/segmentation/session-pool.ts";
import { Graph } from "../../../src/networks/graph.ts";
import { encodeModel, modelOf } from "../../../src/networks/onnx.ts";
import { mul } from "../../../src/networks/operators.ts";

test("more runs than processes each get their own answer, and one that fails holds up none", async () => {
  const graph = new Graph();
  graph.output("doubled", mul(graph.input("x", [1]), 2));
  const pool = await openSessionPool(encodeModel(modelOf(graph)), 2);
  try {
    const requests = [[1], [2, 2], [3], [4], [5]];
    const runs = requests.map((values) => pool.run({ x: { data: Float32Array.from(values), dims: [values.length] } }));
    const outcomes = await Promise.allSettled(runs);
    expect(outcomes.map(({ value }) => value?.doubled.data[0])).toEqual([2, undefined, 6, 8, 10]);
  } finally {
    await pool.release();
  }
});
