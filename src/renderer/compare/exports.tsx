import { type ReactNode, useState } from "react";
import type { ErrorMap } from "../../shared/comparing.ts";
import { run } from "../api/client.ts";
import { runJob, useActiveJob } from "../api/jobs.ts";
import { useProject } from "../app/session.ts";
import { showDialog } from "../dialogs/host.tsx";
import { Modal } from "../dialogs/Modal.tsx";
import { PathField } from "../dialogs/PathField.tsx";
import { announceFiles } from "../export/ExportDialog.tsx";
import { counted, pathIn } from "../format.ts";
import { modelTitle } from "../models/names.ts";
import { Checkbox } from "../widgets/fields.tsx";
import { JobProgress } from "../widgets/JobProgress.tsx";
import type { Subject } from "./subject.ts";

interface ExportProps {
  title: string;
  about: string;
  /** Of the folder that is suggested, in the project's. */
  folderName: string;
  /** Gives what was written, or nothing if it was cancelled. */
  write: (folder: string, overwrite: boolean) => Promise<string[]>;
}

function ExportTo({ title, about, folderName, write, close }: ExportProps & { close: () => void }): ReactNode {
  const { path } = useProject();
  const job = useActiveJob("project.export-map", path);
  const [folder, setFolder] = useState(pathIn(path, folderName));
  const [overwrite, setOverwrite] = useState(false);
  const submit = async (): Promise<void> => {
    const files = await write(folder, overwrite);
    if (files.length === 0) return;
    close();
    announceFiles(`Exported ${counted(files.length, "file")} to ${folder}`, folder);
  };
  return (
    <Modal
      title={title}
      submitLabel="Export"
      onSubmit={submit}
      onCancel={close}
      footer={job && <JobProgress job={job} />}
    >
      <p className="muted">{about}</p>
      <PathField
        required
        label="Folder"
        value={folder}
        onChange={setFolder}
        pick={{ title: "Export to", pick: "folder", folder: path }}
      />
      <Checkbox label="Overwrite an earlier export in this folder" value={overwrite} onChange={setOverwrite} />
    </Modal>
  );
}

function showExport(props: ExportProps): void {
  void showDialog((close) => <ExportTo {...props} close={() => close(null)} />);
}

const asFileName = (...parts: (string | undefined)[]): string =>
  parts
    .filter(Boolean)
    .join("_")
    .replace(/[^\p{L}\p{N}.@_-]+/gu, "-");

export function exportFindings({ input, flight }: Subject): void {
  showExport({
    title: "Export the comparison",
    about: "Every table as CSV, and every chart as SVG and PNG. With labels, also your verdicts on the worst errors.",
    folderName: asFileName("comparison", flight.name),
    write: async (out, overwrite) => (await run("project.export-findings", { ...input, out, overwrite })).files,
  });
}

export function exportMaps({ input, flight, models }: Subject, map: ErrorMap): void {
  const owners = map.show === "disagreement" ? [undefined] : models;
  showExport({
    title: "Export as GeoTIFF",
    about: `The whole flight, on its own grid, ${owners.length > 1 ? "in a file for each model" : "in one file"}.`,
    folderName: "maps",
    async write(folder, overwrite) {
      const files = [];
      for (const of of owners) {
        const name = asFileName(flight.name, of && modelTitle(of), map.show, map.class);
        const out = pathIn(folder, `${name}.tif`);
        if (!(await runJob("project.export-map", { ...input, ...map, of, out, overwrite }))) break;
        files.push(out);
      }
      return files;
    },
  });
}
