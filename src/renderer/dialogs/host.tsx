import { Fragment, type ReactNode } from "react";
import { create } from "zustand";

const useDialogs = create<{ open: { key: number; content: ReactNode }[] }>(() => ({ open: [] }));
let nextKey = 0;

/** Shows a `Modal` until it calls `close`: with its answer, or with null when the user backs out. */
export function showDialog<Answer>(
  render: (close: (answer: Answer | null) => void) => ReactNode,
): Promise<Answer | null> {
  return new Promise((resolve) => {
    const key = nextKey++;
    const opener = document.activeElement as HTMLElement | null;
    const content = render((answer) => {
      useDialogs.setState(({ open }) => ({ open: open.filter((dialog) => dialog.key !== key) }));
      setTimeout(() => opener?.focus());
      resolve(answer);
    });
    useDialogs.setState(({ open }) => ({ open: [...open, { key, content }] }));
  });
}

export function DialogHost(): ReactNode {
  return useDialogs().open.map(({ key, content }) => <Fragment key={key}>{content}</Fragment>);
}
