import { Field } from "../widgets/fields.tsx";
import { showDialog } from "./host.tsx";
import { Modal, textOf } from "./Modal.tsx";

export function askText(title: string, label: string, initial = ""): Promise<string | null> {
  return showDialog<string>((close) => (
    <Modal
      title={title}
      submitLabel="Save"
      onSubmit={(form) => close(textOf(form, "text"))}
      onCancel={() => close(null)}
    >
      <Field label={label}>
        <input name="text" required defaultValue={initial} />
      </Field>
    </Modal>
  ));
}

/** Asks before something is lost. */
export async function confirmLoss(title: string, consequence: string, submitLabel: string): Promise<boolean> {
  const answer = await showDialog<true>((close) => (
    <Modal title={title} submitLabel={submitLabel} danger onSubmit={() => close(true)} onCancel={() => close(null)}>
      <p>{consequence}</p>
    </Modal>
  ));
  return answer === true;
}
