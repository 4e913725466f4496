import type { ComponentProps, ReactNode } from "react";
import { Button } from "./Button.tsx";

/** An answer that one key also gives. */
export function KeyButton({
  shortcut,
  children,
  ...rest
}: ComponentProps<typeof Button> & { shortcut: string }): ReactNode {
  return (
    <Button className="key-button" aria-keyshortcuts={shortcut} {...rest}>
      {shortcut && <kbd aria-hidden>{shortcut.toUpperCase()}</kbd>}
      {children}
    </Button>
  );
}
