import type { ReactNode } from "react";
import type { CommandRequest } from "../../shared/commands/index.ts";
import type { ProjectView } from "../../shared/project.ts";
import type { WorkflowSummary } from "../../shared/teaching.ts";
import { run } from "../api/client.ts";
import { runJob } from "../api/jobs.ts";
import { rememberProject } from "../api/queries.ts";
import { useSession } from "../app/session.ts";
import { openCompare } from "../compare/state.ts";
import { pickPath } from "../dialogs/FilePicker.tsx";
import { showDialog } from "../dialogs/host.tsx";
import { Modal, textOf } from "../dialogs/Modal.tsx";
import { capitalised, fileName } from "../format.ts";
import { modelTitle } from "../models/names.ts";
import { Field } from "../widgets/fields.tsx";
import { Choice, showJobForm } from "./exchange.tsx";
import { ScoreTable } from "./ScoreTable.tsx";

const secondsField = (
  <Field label="Seconds for each training" inline>
    <input name="seconds" type="number" required min={5} defaultValue={60} />
  </Field>
);

function settingsOf(project: string, form: FormData): Omit<CommandRequest<"teach.workflows">, "data"> {
  const { device } = useSession.getState();
  return { project, device, seconds: Number(textOf(form, "seconds")), from: textOf(form, "from") || undefined };
}

/** A table for each set of test labels, with a column for each stage. */
function StageTables({ stages }: WorkflowSummary): ReactNode {
  const columns = stages.flatMap(({ stage, scores }) => scores.map((each) => ({ ...each, title: capitalised(stage) })));
  const tables = Map.groupBy(columns, ({ data, classes }) => [data, ...classes].join());
  return [...tables].map(([key, own]) => (
    <div key={key}>
      <h3>On the test labels of {own[0].data}</h3>
      <ScoreTable classes={own[0].classes} columns={own} />
    </div>
  ));
}

async function showStages(project: string, summary: WorkflowSummary | null): Promise<void> {
  if (!summary) return;
  rememberProject(await run("project.show", { project }));
  const models = summary.stages.map(({ model }) => model);
  void showDialog<true>((close) => (
    <Modal
      title="Scores after each stage"
      submitLabel="Open in Compare"
      onSubmit={() => close(true)}
      onCancel={() => close(null)}
    >
      <StageTables {...summary} />
      <p className="muted">The project now has {models.map(modelTitle).join(", ")}.</p>
    </Modal>
  )).then((wanted) => wanted && openCompare(models));
}

export async function startTransfer({ path: project, models }: ProjectView): Promise<void> {
  const old = await pickPath({
    title: "Choose the old crop: a project with test areas, or a folder of train and test",
    pick: "folder",
  });
  if (!old) return;
  const networks = models.filter(({ kind }) => kind === "network").map(({ name }) => [name, modelTitle(name)]);
  const onSubmit = async (form: FormData): Promise<void> =>
    showStages(project, await runJob("teach.transfer", { ...settingsOf(project, form), old, new: project }));
  showJobForm(
    { project, command: "teach.transfer", title: "Keep an old crop too", submitLabel: "Start", onSubmit },
    <>
      <p className="muted">
        Tries a model of {fileName(old)} on this project as it is, fine-tunes it here with its early stages frozen, then
        consolidates it on both crops. Both need labelled test areas.
      </p>
      <Choice
        name="from"
        label="Model of the old crop"
        options={Object.fromEntries([...networks, ["", "Train one from nothing"]])}
      />
      {secondsField}
    </>,
  );
}

export function startThreeWorkflows(project: string): void {
  const onSubmit = async (form: FormData): Promise<void> =>
    showStages(project, await runJob("teach.workflows", { ...settingsOf(project, form), data: project }));
  showJobForm(
    { project, command: "teach.workflows", title: "Cascade or direct?", submitLabel: "Start", onSubmit },
    <>
      <p className="muted">
        Trains three models, and scores them on the test areas. A tells plants from soil. B1 tells the plants apart once
        A has masked the soil out. B2 does both at once.
      </p>
      {secondsField}
    </>,
  );
}
