import { Fragment, type ReactNode } from "react";
import { create } from "zustand";

const useDialogs = create<{ open: { key: number; content: ReactNode; cancel: () => void }[] }>(() => ({ open: [] }));
let nextKey = 0;

/** Shows a `Modal` until it calls `close`: with its answer, or with null when the user backs out. */
export function showDialog<Answer>(
  render: (close: (answer: Answer | null) => void) => ReactNode,
): Promise<Answer | null> {
  return new Promise((resolve) => {
    const key = nextKey++;
    const opener = document.activeElement as HTMLElement | null;
    const close = (answer: Answer | null): void => {
      useDialogs.setState(({ open }) => ({ open: open.filter((dialog) => dialog.key !== key) }));
      setTimeout(() => opener?.focus());
      resolve(answer);
    };
    useDialogs.setState(({ open }) => ({
      open: [...open, { key, content: render(close), cancel: () => close(null) }],
    }));
  });
}

export function cancelDialogs(): void {
  for (const { cancel } of useDialogs.getState().open) cancel();
}

export function DialogHost(): ReactNode {
  return useDialogs().open.map(({ key, content }) => <Fragment key={key}>{content}</Fragment>);
}
