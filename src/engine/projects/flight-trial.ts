import type { Trial } from "../evaluation/trial.ts";
import { projectLayout } from "../layout/on-flight.ts";
import { projectBook } from "../layout/project-book.ts";
import { labelsOf } from "../plots/labels.ts";
import { sideBySide } from "../tables/columns.ts";
import type { FlightRecord, Project } from "./format.ts";

/** The project's plots on a flight, as its cover counts them. A plot that is left out has no ground. */
export async function flightTrial(project: Project, flight: FlightRecord): Promise<Trial> {
  const { file, plots = [], omitted } = await projectLayout(project, flight);
  const own = file?.table ?? { columns: ["flight"], rows: [[flight.name]] };
  const book = file && (await projectBook(project, file));
  const table = book ? sideBySide([own, book.table]) : own;
  const names = labelsOf(own);
  const regions = plots.map((outline, index) => ({
    name: names[index],
    attributes: Object.fromEntries(table.columns.map((name, column) => [name, table.rows[index][column]])),
    outline: omitted.has(index) ? [] : outline,
  }));
  return { table, plotsOn: () => regions, attributesOf: () => ({}) };
}
