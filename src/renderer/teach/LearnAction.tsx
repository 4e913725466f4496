import { GraduationCap } from "lucide-react";
import type { ReactNode } from "react";
import type { Job } from "../../shared/api.ts";
import type { LabelsOverview } from "../../shared/teaching.ts";
import { run } from "../api/client.ts";
import { runJob } from "../api/jobs.ts";
import { rememberProject } from "../api/queries.ts";
import { attempt } from "../app/notices.ts";
import { useProject, useSession } from "../app/session.ts";
import { useCompare } from "../compare/state.ts";
import { modelTitle } from "../models/names.ts";
import { Button } from "../widgets/Button.tsx";
import { Field, NumberField, Select } from "../widgets/fields.tsx";
import { JobProgress } from "../widgets/JobProgress.tsx";
import { Advanced } from "../widgets/panels.tsx";
import { labelHistory } from "./edits.ts";
import { useTeach } from "./state.ts";

async function teach(project: string): Promise<void> {
  const { seconds, from, name } = useTeach.getState();
  const { device } = useSession.getState();
  useTeach.setState({ showMask: true });
  await labelHistory.settled();
  const lesson = await runJob("teach.learn", {
    project,
    seconds,
    device,
    from: from || undefined,
    name: name.trim() || undefined,
  });
  if (!lesson || useSession.getState().project !== project) return;
  rememberProject(await run("project.show", { project }));
  useTeach.setState({ guide: lesson.model, name: "" });
  useCompare.setState({ models: [lesson.parent, lesson.model] });
  useSession.setState({ modelName: lesson.model });
}

function lacking({ classes }: LabelsOverview): string | null {
  if (classes.slice(1).every(({ training_px }) => training_px === 0)) return "Label a few plants of each kind first.";
  return classes[0].training_px === 0 ? `Label some ${classes[0].name} too.` : null;
}

export function LearnAction({ labels, job }: { labels: LabelsOverview; job: Job | undefined }): ReactNode {
  const { path, models } = useProject();
  const { seconds, from, name } = useTeach();
  if (job)
    return (
      <JobProgress
        job={{ ...job, progress: { ...job.progress, label: job.progress.label.split(":")[0] } }}
        stopLabel="Stop and keep"
      />
    );
  const missing = lacking(labels);
  const networks = models
    .filter(({ kind }) => kind === "network")
    .map((model) => ({ value: model.name, label: modelTitle(model.name) }));
  return (
    <>
      <Advanced>
        <Field label="Name">
          <input
            placeholder="Automatic"
            maxLength={100}
            value={name}
            onChange={(event) => useTeach.setState({ name: event.target.value })}
          />
        </Field>
        <Select
          label="Start from"
          inline
          value={from}
          options={[{ value: "", label: "Best suited" }, ...networks]}
          onChange={(value) => useTeach.setState({ from: value })}
        />
        <NumberField
          label="Seconds"
          min={5}
          step={1}
          value={seconds}
          onChange={(value) => useTeach.setState({ seconds: value })}
        />
      </Advanced>
      {missing && <small className="muted">{missing}</small>}
      <Button
        look="primary"
        icon={GraduationCap}
        disabled={missing !== null}
        onClick={() => attempt(() => teach(path))}
      >
        {seconds === 60 ? "Teach for a minute" : `Teach for ${seconds} s`}
      </Button>
    </>
  );
}
