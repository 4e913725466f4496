import { basename } from "node:path";
import { LRUCache } from "lru-cache";
import type { Lesson } from "../../shared/teaching.ts";
import { intersect, pixelCount, type Window } from "../imagery/window.ts";
import type { FlightRecord, Project } from "../projects/format.ts";
import { modelPath, modelVersion } from "../projects/models.ts";
import { readModelFile } from "../segmentation/model-file.ts";
import { type Origin, originOf } from "../training/record.ts";

const origins = new LRUCache<string, Origin>({ max: 64 });

function originIn(project: Project, model: string): Origin | undefined {
  const version = modelVersion(project, model);
  if (version === null) return undefined;
  if (!origins.has(version)) origins.set(version, originOf(readModelFile(modelPath(project, model))));
  return origins.get(version);
}

function isWithin(area: Window, others: Window[]): boolean {
  return others.some((other) => pixelCount(intersect(area, other) ?? { width: 0, height: 0 }) === pixelCount(area));
}

/** The project's models that may have trained on the labels in some areas of a flight, or with null, anywhere on it. */
export function flatteredModels(
  project: Project,
  lessons: Lesson[],
  flight: FlightRecord,
  areas: Window[] | null,
): string[] {
  const keptOut = (withheld: Record<string, Window[]> = {}): boolean =>
    areas?.every((area) => isWithin(area, withheld[flight.id] ?? [])) ?? false;
  const flattered = lessons
    .filter((lesson) => lesson.parentMayHaveTrained || !keptOut(lesson.areas))
    .map(({ model }) => model);
  // Those of `train` and `benchmark`, whose own files say what they learnt from.
  for (const model of project.models.map(({ file }) => `models/${file}`)) {
    const origin = lessons.some((lesson) => lesson.model === model) ? undefined : originIn(project, model);
    const sawThem = origin?.data.some(({ name, withheld }) => name === basename(project.folder) && !keptOut(withheld));
    if (sawThem || flattered.some((parent) => basename(parent) === origin?.from)) flattered.push(model);
  }
  return flattered;
}
