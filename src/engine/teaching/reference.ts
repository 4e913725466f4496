import { hash } from "node:crypto";
import { parse } from "node:path";
import { intersect, pixelCount, type Window } from "../imagery/window.ts";
import { versionOf } from "../projects/fingerprint.ts";
import type { FlightRecord, Project } from "../projects/format.ts";
import type { FlightLabels } from "../projects/references.ts";
import { Snapshot } from "./dataset.ts";
import { readLabels } from "./store.ts";

function isWithin(area: Window, others: Window[]): boolean {
  return others.some((other) => pixelCount(intersect(area, other) ?? { width: 0, height: 0 }) === pixelCount(area));
}

/** Marks scores that are no check of a taught model. */
export const MAY_HAVE_TRAINED = "may have trained on these labels";

/** The painted labels that models are scored against: those of test areas, or else those that the last lesson left out. */
export function paintedLabels(project: Project, flight: FlightRecord): FlightLabels | null {
  const snapshot = new Snapshot(project, [flight]);
  const lessons = readLabels(project, (labels) => labels.lessons);
  const choices = [
    { name: "Test areas", areas: snapshot.testAreas[flight.id] },
    { name: "Labels left out of training", areas: lessons[0]?.areas[flight.id] ?? [] },
    { name: lessons.length > 0 ? "Labels that were trained on" : "Painted labels", areas: null },
  ];
  for (const { name, areas } of choices) {
    const [part] = snapshot.partsOf(areas ? { [flight.id]: areas } : "all");
    if (!part) continue;
    const flattered = lessons.filter(
      (lesson) => !areas?.every((area) => isWithin(area, lesson.areas[flight.id] ?? [])),
    );
    const names = flattered.map(({ model }) => parse(model).name).join(", ");
    const notes = names
      ? [`${names} ${MAY_HAVE_TRAINED}, and so score too well. Mark a test area in Teach, and teach again.`]
      : [];
    const list = { source: name, names: snapshot.names, isReference: true };
    return {
      view: { name },
      version: versionOf(
        flight.version,
        list,
        areas,
        notes,
        part.tiles.map(({ x, y, codes }) => [x, y, hash("sha1", codes)]),
        snapshot.classes.map((each) => each.test_px),
      ),
      open: async () => ({ list, notes, read: part.read, [Symbol.dispose]() {} }),
    };
  }
  return null;
}
