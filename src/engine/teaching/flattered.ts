import { basename } from "node:path";
import { LRUCache } from "lru-cache";
import type { Lesson } from "../../shared/teaching.ts";
import { intersect, pixelCount, type Window } from "../imagery/window.ts";
import type { FlightRecord, Project } from "../projects/format.ts";
import { modelPath, modelVersion } from "../projects/models.ts";
import { readModelFile } from "../segmentation/model-file.ts";
import { dataNamesOf } from "../training/record.ts";

const dataNames = new LRUCache<string, string[]>({ max: 64 });

function learntFrom(project: Project, model: string): boolean {
  const version = modelVersion(project, model);
  if (version === null) return false;
  if (!dataNames.has(version)) dataNames.set(version, dataNamesOf(readModelFile(modelPath(project, model))));
  return dataNames.get(version)!.includes(basename(project.folder));
}

function isWithin(area: Window, others: Window[]): boolean {
  return others.some((other) => pixelCount(intersect(area, other) ?? { width: 0, height: 0 }) === pixelCount(area));
}

/** The project's models that may have trained on the labels in some areas of a flight, or with null, anywhere on it. */
export function flatteredModels(
  project: Project,
  lessons: Lesson[],
  flight: FlightRecord,
  { areas, isTest }: { areas: Window[] | null; isTest: boolean },
): string[] {
  const taught = lessons.filter(
    (lesson) => lesson.parentMayHaveTrained || !areas?.every((area) => isWithin(area, lesson.areas[flight.id] ?? [])),
  );
  // Those of `train` and `benchmark` keep out of the test areas, but record no other labels that they left out.
  const trained = project.models
    .map(({ file }) => `models/${file}`)
    .filter((model) => !isTest && !lessons.some((lesson) => lesson.model === model) && learntFrom(project, model));
  return [...taught.map(({ model }) => model), ...trained];
}
