import type { ReactNode } from "react";
import type { CommandName, CommandRequest } from "../../shared/commands/index.ts";
import { run } from "../api/client.ts";
import { runJob, useActiveJob } from "../api/jobs.ts";
import { rememberProject } from "../api/queries.ts";
import { notify } from "../app/notices.ts";
import { pickPath } from "../dialogs/FilePicker.tsx";
import { showDialog } from "../dialogs/host.tsx";
import { Modal, textOf } from "../dialogs/Modal.tsx";
import { announceFiles } from "../export/ExportDialog.tsx";
import { counted, fileName, pathIn } from "../format.ts";
import { Field } from "../widgets/fields.tsx";
import { JobProgress } from "../widgets/JobProgress.tsx";
import { labelHistory } from "./edits.ts";

interface JobFormProps {
  project: string;
  command: CommandName;
  title: string;
  submitLabel: string;
  onSubmit: (form: FormData) => Promise<unknown>;
}

function JobForm({
  project,
  command,
  onSubmit,
  close,
  ...rest
}: JobFormProps & { close: () => void; children: ReactNode }): ReactNode {
  const job = useActiveJob(command, project);
  return (
    <Modal
      {...rest}
      onSubmit={(form) => onSubmit(form).then(close)}
      onCancel={close}
      footer={job && <JobProgress job={job} />}
    />
  );
}

/** A form that stays open while its job runs, and shows why if it fails. */
export function showJobForm(props: JobFormProps, fields: ReactNode): void {
  void showDialog((close) => (
    <JobForm {...props} close={() => close(null)}>
      {fields}
    </JobForm>
  ));
}

export function Choice({
  name,
  label,
  options,
}: {
  name: string;
  label: string;
  options: Record<string, string>;
}): ReactNode {
  return (
    <Field label={label}>
      <select name={name}>
        {Object.entries(options).map(([value, text]) => (
          <option key={value} value={value}>
            {text}
          </option>
        ))}
      </select>
    </Field>
  );
}

const extensions = ["json", "shp", "gpkg", "geojson", "kml", "kmz", "zip", "tif", "tiff", "vrt", "png"];

export async function importLabels(project: string, flight: string, pick: "file" | "folder"): Promise<void> {
  const labels = await pickPath({ title: "Import labels", pick, extensions });
  if (!labels) return;
  const isDrawn = pick === "file" && !/\.(tiff?|vrt|png)$/i.test(labels);
  const onSubmit = (form: FormData): Promise<void> =>
    labelHistory.edit(async () => {
      const undrawn = (textOf(form, "undrawn") || undefined) as CommandRequest<"teach.import">["undrawn"];
      const saved = await runJob("teach.import", {
        project,
        flight,
        labels,
        undrawn,
        field: textOf(form, "field") || undefined,
      });
      if (!saved) throw new Error("The import was cancelled. No label has changed.");
      rememberProject(await run("project.show", { project }));
      notify("success", `Imported the labels of ${counted(saved.pixels, "pixel")}.`);
      return saved;
    });
  showJobForm(
    { project, command: "teach.import", title: `Import ${fileName(labels)}`, submitLabel: "Import", onSubmit },
    <>
      <p className="muted">
        {pick === "folder" && "Its photos join the project. "}Classes match by name, and new ones are added. Undo takes
        the labels back.
      </p>
      {isDrawn && (
        <>
          <Choice
            name="undrawn"
            label="What lies outside the shapes"
            options={{ unlabelled: "Stays unlabelled", background: "Is soil: every plant was drawn" }}
          />
          <Field label="Column with the class, for polygons">
            <input name="field" placeholder="Automatic" />
          </Field>
        </>
      )}
    </>,
  );
}

export function exportLabels(project: string): void {
  const onSubmit = async (form: FormData): Promise<void> => {
    const choices = Object.fromEntries(["out", "format", "part"].map((key) => [key, textOf(form, key)]));
    const out = fileName(choices.out) === choices.out ? pathIn(project, choices.out) : choices.out;
    await labelHistory.settled();
    const written = await runJob("teach.export", {
      ...choices,
      project,
      out,
      overwrite: form.has("overwrite"),
    });
    if (written) announceFiles(`Exported the labels to ${written.out}`, written.out);
  };
  const formats = {
    raster: "Mask rasters (GeoTIFF)",
    polygons: "Polygons with a class column (GeoPackage)",
    labelme: "LabelMe files",
    masks: "Image and mask tiles",
  };
  showJobForm(
    { project, command: "teach.export", title: "Export labels", submitLabel: "Export", onSubmit },
    <>
      <Choice name="format" label="As" options={formats} />
      <Choice
        name="part"
        label="Which"
        options={{ all: "All labels", training: "Those outside the test areas", test: "Those of the test areas" }}
      />
      <Field label="Folder">
        <input name="out" required spellCheck={false} defaultValue={pathIn(project, "export-labels")} />
      </Field>
      <label className="checkbox">
        <input type="checkbox" name="overwrite" /> Overwrite an earlier export in this folder
      </label>
    </>,
  );
}
