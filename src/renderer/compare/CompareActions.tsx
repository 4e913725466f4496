import { Download } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "../widgets/Button.tsx";
import { JobProgress } from "../widgets/JobProgress.tsx";
import { exportFindings } from "./exports.ts";
import { RunButton, useRunningJob } from "./runs.tsx";
import type { Subject } from "./subject.ts";

export function CompareActions({ subject }: { subject: Subject }): ReactNode {
  const job = useRunningJob();
  const { canScore, findings } = subject;
  if (job) return <JobProgress job={job} />;
  if (canScore && !findings?.scores) return <RunButton subject={subject} command="project.score" />;
  if (!canScore && !findings?.agreement) return <RunButton subject={subject} command="project.compare" />;
  return (
    <Button look="primary" icon={Download} onClick={() => exportFindings(subject)}>
      Export tables and charts…
    </Button>
  );
}
