import { createStore, type StoreApi } from "zustand";

export interface Steps<Edit> {
  /** Each is the edit that takes its step back, or makes it again. The latest is last. */
  undo: Edit[];
  redo: Edit[];
}

export interface History<Edit> {
  steps: StoreApi<Steps<Edit>>;
  edit: (edit: Edit) => Promise<void>;
  undo: () => Promise<void>;
  redo: () => Promise<void>;
  /** Resolves once all that has been asked so far is done. */
  settled: () => Promise<unknown>;
}

const MAX_STEPS = 200;

/** An edit is data, and `apply` returns its inverse. Edits run in turn, and one that throws leaves no step. */
export function createHistory<Edit>(apply: (edit: Edit) => Edit | Promise<Edit>): History<Edit> {
  const steps = createStore<Steps<Edit>>(() => ({ undo: [], redo: [] }));
  let last: Promise<unknown> = Promise.resolve();
  const inTurn = (step: (now: Steps<Edit>) => Promise<Partial<Steps<Edit>>>): Promise<void> => {
    const done = last.then(async () => steps.setState(await step(steps.getState())));
    last = done.catch(() => {});
    return done;
  };
  const travel = (from: keyof Steps<Edit>, to: keyof Steps<Edit>): Promise<void> =>
    inTurn(async (now) => {
      if (now[from].length === 0) return {};
      return { [from]: now[from].slice(0, -1), [to]: [...now[to], await apply(now[from].at(-1) as Edit)] };
    });
  return {
    steps,
    edit: (edit) => inTurn(async ({ undo }) => ({ undo: [...undo, await apply(edit)].slice(-MAX_STEPS), redo: [] })),
    undo: () => travel("undo", "redo"),
    redo: () => travel("redo", "undo"),
    settled: () => last,
  };
}
