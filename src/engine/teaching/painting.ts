import type { CommandInput } from "../../shared/commands/index.ts";
import { InputError } from "../../shared/errors.ts";
import { NO_CLASS } from "../../shared/model.ts";
import type { SavedEdit } from "../../shared/teaching.ts";
import { intersect, wholeOf } from "../imagery/window.ts";
import { flightIn } from "../projects/flights.ts";
import { classNamed } from "./classes.ts";
import { editLabels, KEEP } from "./editor.ts";
import { coveredBy } from "./shapes.ts";
import { pack } from "./tiles.ts";

const MOST_PIXELS = 250e6;

export async function paint(input: CommandInput<"teach.paint">): Promise<SavedEdit> {
  const [project, flight] = await flightIn(input);
  return editLabels(project, (editor) => {
    const code = input.class ? classNamed(editor.classes, input.class).codes[0] : NO_CLASS;
    const patches = coveredBy(input.shape, flight.placement, MOST_PIXELS).map(({ tile, inside }) => ({
      ...tile,
      codes: pack(inside.map((isInside) => (isInside ? code : KEEP))),
    }));
    editor.paint(flight, [...patches]);
  });
}

export async function markTestArea(input: CommandInput<"teach.test-area">): Promise<SavedEdit> {
  const [project, flight] = await flightIn(input);
  const whole = wholeOf(flight.placement);
  const area = intersect(input.area ?? whole, whole);
  if (!area) throw new InputError(`${flight.name}: that area lies outside the image. Mark one on it.`);
  return editLabels(project, (editor) => {
    const areas = editor.testAreas(flight);
    editor.setTestAreas(flight, input.remove ? areas.filter((each) => !intersect(each, area)) : [...areas, area]);
  });
}
