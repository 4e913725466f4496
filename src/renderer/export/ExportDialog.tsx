import { type ReactNode, useState } from "react";
import type { ExtraFiles } from "../../shared/traits.ts";
import { runJob, useActiveJob } from "../api/jobs.ts";
import { attempt, notify } from "../app/notices.ts";
import { useFlight, useModel, useProject } from "../app/session.ts";
import { showDialog } from "../dialogs/host.tsx";
import { Modal } from "../dialogs/Modal.tsx";
import { PathField } from "../dialogs/PathField.tsx";
import { counted, pathIn } from "../format.ts";
import { modelTitle } from "../models/names.ts";
import { ExtraFileFields } from "../traits/ExtraFileFields.tsx";
import { Callout } from "../widgets/Callout.tsx";
import { Checkbox } from "../widgets/fields.tsx";
import { JobProgress } from "../widgets/JobProgress.tsx";

const formats = [
  ["xlsx", "Excel"],
  ["gpkg", "GeoPackage"],
  ["geojson", "GeoJSON"],
] as const;

/** Says where files went, with a way there in the app. */
export function announceFiles(message: string, path: string): void {
  const { desktop } = window;
  notify("success", message, desktop && { label: "Show in folder", run: () => attempt(() => desktop.reveal(path)) });
}

function ExportDialog({ close }: { close: () => void }): ReactNode {
  const project = useProject();
  const model = useModel().name;
  const current = useFlight();
  const job = useActiveJob("project.export", project.path);
  const ready = project.flights.filter(({ results }) => results.some((each) => each.model === model && !each.stale));
  const [out, setOut] = useState(pathIn(project.path, `export-${modelTitle(model)}`));
  const [chosen, setChosen] = useState(ready.map(({ id }) => id));
  const [format, setFormat] = useState<(typeof formats)[number][0][]>([]);
  const [polygons, setPolygons] = useState(true);
  const [extras, setExtras] = useState<ExtraFiles>({});
  const [overwrite, setOverwrite] = useState(false);
  const toggled = <Item,>(items: Item[], item: Item, on: boolean): Item[] =>
    on ? [...items, item] : items.filter((each) => each !== item);

  const submit = async (): Promise<void> => {
    const flight = ready.map(({ id }) => id).filter((id) => chosen.includes(id));
    const input = { project: project.path, flight, model, out, format, polygons, overwrite, ...extras };
    const written = await runJob("project.export", input);
    if (!written) return;
    close();
    announceFiles(`Exported ${counted(written.files.length, "file")} to ${written.out}`, written.out);
  };

  return (
    <Modal
      title="Export cover"
      submitLabel="Export"
      canSubmit={chosen.length > 0}
      onSubmit={submit}
      onCancel={close}
      footer={job && <JobProgress job={job} />}
    >
      <p className="muted">
        What {modelTitle(model)} measured: the mask as a GeoTIFF
        {project.plots && ", the plots as a shapefile and as plots.csv"}, and a summary.
      </p>
      {ready.length === 0 && (
        <Callout tone="warning">No flight is up to date with this model. Measure one first.</Callout>
      )}
      <PathField
        required
        label="Folder"
        value={out}
        onChange={setOut}
        pick={{ title: "Export to", pick: "folder", folder: project.path }}
      />
      {ready.some((flight) => flight !== current) && (
        <fieldset className="row wrap">
          <legend>Flights</legend>
          {ready.map(({ id, name }) => (
            <Checkbox
              key={id}
              label={name}
              value={chosen.includes(id)}
              onChange={(on) => setChosen(toggled(chosen, id, on))}
            />
          ))}
        </fieldset>
      )}
      <fieldset className="row wrap">
        <legend>Also write</legend>
        <Checkbox label="Shapefile of every patch" value={polygons} onChange={setPolygons} />
        {formats.map(([name, label]) => (
          <Checkbox
            key={name}
            label={label}
            value={format.includes(name)}
            onChange={(on) => setFormat(toggled(format, name, on))}
          />
        ))}
      </fieldset>
      <ExtraFileFields value={extras} onChange={setExtras} />
      <Checkbox label="Overwrite an earlier export in this folder" value={overwrite} onChange={setOverwrite} />
    </Modal>
  );
}

export function showExportDialog(): void {
  void showDialog((close) => <ExportDialog close={() => close(null)} />);
}
