import { expect, test } from "vitest";
import { createHistory } from "../../../src/renderer/editing/history.ts";

function counter() {
  const state = { total: 0 };
  const history = createHistory<number>(async (amount) => {
    await new Promise((done) => setTimeout(done, Math.abs(amount)));
    if (amount === 13) throw new Error("Unlucky");
    state.total += amount;
    return -amount;
  });
  return { state, ...history };
}

test("steps are taken back and made again in order, however fast they come", async () => {
  const { state, edit, undo, redo } = counter();
  await Promise.all([edit(20), edit(1), edit(4), undo(), undo(), redo()]);
  expect(state.total).toBe(21);
  await Promise.all([undo(), undo(), undo()]);
  expect(state.total).toBe(0);
});

test("a new edit ends redo, and one that fails leaves no step", async () => {
  const { state, steps, edit, undo, redo } = counter();
  await Promise.all([edit(1), edit(2), undo(), edit(4), redo()]);
  await expect(edit(13)).rejects.toThrow("Unlucky");
  expect([state.total, steps.getState()]).toEqual([5, { undo: [-1, -4], redo: [] }]);
});
