import { type ReactNode, useState } from "react";
import { useProject } from "../app/session.ts";
import { showDialog } from "../dialogs/host.tsx";
import { Modal } from "../dialogs/Modal.tsx";
import { PathField } from "../dialogs/PathField.tsx";
import { fileName, pathIn } from "../format.ts";
import { Checkbox } from "../widgets/fields.tsx";
import { announceFiles } from "./ExportDialog.tsx";

interface Saving {
  title: string;
  about: string;
  /** The name that it offers, in the project's folder. */
  name: string;
  write: (target: { out: string; overwrite: boolean }) => Promise<unknown>;
}

function SaveDialog({ title, about, name, write, close }: Saving & { close: () => void }): ReactNode {
  const { path } = useProject();
  const [out, setOut] = useState(pathIn(path, name.replaceAll(/[<>:"/\\|?*]/g, "_")));
  const [overwrite, setOverwrite] = useState(false);
  const submit = async (): Promise<void> => {
    // A bare name would land in the engine's working folder.
    const target = fileName(out) === out ? pathIn(path, out) : out;
    await write({ out: target, overwrite });
    close();
    announceFiles(`Saved ${target}`, target);
  };
  return (
    <Modal title={title} submitLabel="Save" onSubmit={submit} onCancel={close}>
      <p className="muted">{about}</p>
      <PathField
        label="Save as"
        required
        value={out}
        onChange={setOut}
        pick={{ title: "Save in", pick: "folder", folder: path }}
        fromPicked={(folder) => pathIn(folder, fileName(out))}
      />
      <Checkbox label="Overwrite an earlier one" value={overwrite} onChange={setOverwrite} />
    </Modal>
  );
}

export function showSaveDialog(saving: Saving): void {
  void showDialog((close) => <SaveDialog {...saving} close={() => close(null)} />);
}
