import { Dialog } from "radix-ui";
import { type ReactNode, useState } from "react";
import { messageOf } from "../../shared/errors.ts";
import { Button } from "../widgets/Button.tsx";
import { Callout } from "../widgets/Callout.tsx";

interface ModalProps {
  title: string;
  submitLabel: string;
  /** If it throws, the dialog stays and shows why. */
  onSubmit: (form: FormData) => unknown;
  onCancel: () => void;
  canSubmit?: boolean;
  danger?: boolean;
  wide?: boolean;
  /** Takes the place of the buttons. */
  footer?: ReactNode;
  children: ReactNode;
}

export function Modal(props: ModalProps): ReactNode {
  const { title, submitLabel, onSubmit, onCancel, canSubmit = true, danger, wide, footer, children } = props;
  const [working, setWorking] = useState(false);
  const [error, setError] = useState<string | null>(null);
  const submit = async (form: FormData): Promise<void> => {
    setError(null);
    setWorking(true);
    try {
      await onSubmit(form);
    } catch (failure) {
      setError(messageOf(failure));
    }
    setWorking(false);
  };
  return (
    <Dialog.Root open onOpenChange={() => working || onCancel()}>
      <Dialog.Portal>
        <Dialog.Overlay className="backdrop" />
        <Dialog.Content
          className={wide ? "modal wide" : "modal"}
          aria-describedby={undefined}
          onInteractOutside={(event) => event.preventDefault()}
        >
          <form
            className="stack"
            onSubmit={(event) => {
              event.preventDefault();
              void submit(new FormData(event.currentTarget));
            }}
          >
            <Dialog.Title>{title}</Dialog.Title>
            {children}
            {error && <Callout tone="error">{error}</Callout>}
            {footer || (
              <div className="row buttons">
                <Button disabled={working} onClick={onCancel}>
                  Cancel
                </Button>
                <Button type="submit" look={danger ? "danger" : "primary"} disabled={working || !canSubmit}>
                  {submitLabel}
                </Button>
              </div>
            )}
          </form>
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}

export function textOf(form: FormData, name: string): string {
  return ((form.get(name) as string | null) ?? "").trim();
}
