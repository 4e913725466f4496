import { Columns2, FileOutput, Puzzle } from "lucide-react";
import type { ReactNode } from "react";
import type { Learning, Lesson } from "../../shared/teaching.ts";
import { run } from "../api/client.ts";
import { runJob } from "../api/jobs.ts";
import { refreshQueries } from "../api/queries.ts";
import { attempt } from "../app/notices.ts";
import { useFlight, useProject, useSession } from "../app/session.ts";
import { openCompare } from "../compare/state.ts";
import { showSaveDialog } from "../export/SaveDialog.tsx";
import { formatNumber } from "../format.ts";
import { modelTitle } from "../models/names.ts";
import { Button } from "../widgets/Button.tsx";
import { Callout } from "../widgets/Callout.tsx";
import { MoreMenu } from "../widgets/Menu.tsx";
import { Section } from "../widgets/panels.tsx";
import { ScoreTable } from "./ScoreTable.tsx";

function exportModel(project: string, model: string, deepness: boolean): void {
  showSaveDialog({
    title: `Save ${modelTitle(model)}`,
    about: deepness
      ? "One file, with the fixed tile size that the QGIS plugin Deepness needs."
      : "One file, which a colleague can add to a project and teach further.",
    name: `${modelTitle(model)}${deepness ? "-deepness" : ""}.onnx`,
    write: (target) => run("teach.export-model", { ...target, project, model, deepness }),
  });
}

export function LearningSection({ learning }: { learning: Learning | undefined }): ReactNode {
  const curve = learning?.curve ?? [];
  const [first, last] = [curve.at(0), curve.at(-1)];
  return (
    <Section title="Learning">
      {learning && first && last && last.miou !== null && (
        <ScoreTable
          classes={learning.classes}
          columns={[first, last].map((point, index) => ({
            ...point,
            title: index ? "Now" : `At ${formatNumber(point.seconds)} s`,
          }))}
        />
      )}
      <small className="muted">The mask follows as it learns. You can go on painting, for the next time.</small>
    </Section>
  );
}

export function LessonSection({ lesson }: { lesson: Lesson }): ReactNode {
  const { path: project, flights } = useProject();
  const current = useFlight();
  const { model, parent, classes, before, after, tooFew, scoredOn, areas, parentMayHaveTrained } = lesson;
  const compare = async (): Promise<void> => {
    const scored = [current, ...flights].find((flight) => flight && areas[flight.id]?.length > 0);
    if (scored) useSession.setState({ flightId: scored.id });
    openCompare([parent, model]);
    if (!scored) return;
    await runJob("project.score", {
      project,
      flight: scored.id,
      model: [parent, model],
      device: useSession.getState().device,
    });
    refreshQueries();
  };
  const menu = [
    { label: "Save for a colleague…", icon: FileOutput, run: () => exportModel(project, model, false) },
    { label: "Save for Deepness in QGIS…", icon: Puzzle, run: () => exportModel(project, model, true) },
  ];
  return (
    <Section title="Taught model" corner={<MoreMenu label="More for the model" items={menu} />}>
      <div>
        <strong>{modelTitle(model)}</strong> <span className="muted">from {modelTitle(parent)}</span>
      </div>
      <ScoreTable
        classes={classes}
        columns={[
          { title: "Before", ...before },
          { title: "After", ...after },
        ]}
      />
      <small className="muted">
        {scoredOn === "test"
          ? "On the test areas, which this training never saw."
          : "On labels left out of training. They helped to choose it, so a test area is fairer."}
        {(after.miou ?? 0) < (before.miou ?? 0) && " A mask accepted as it was favours the model that made it."}
      </small>
      {parentMayHaveTrained && (
        <Callout tone="warning">
          {modelTitle(parent)} may have trained on those labels, so both score too well. Start from a bundled model.
        </Callout>
      )}
      {tooFew.length > 0 && (
        <Callout tone="warning">
          Too few such labels to tell for {tooFew.join(" and ")}. Label more in a test area.
        </Callout>
      )}
      <Button icon={Columns2} onClick={() => attempt(compare)}>
        Open in Compare
      </Button>
    </Section>
  );
}
