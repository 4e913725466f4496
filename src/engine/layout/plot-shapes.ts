import { mapFromPixel } from "../../shared/frame.ts";
import type { PlotShapes } from "../../shared/project.ts";
import { labelsOf } from "../plots/labels.ts";
import { mapOutline } from "../plots/outline.ts";
import type { FlightRecord, Project } from "../projects/format.ts";
import { sideBySide } from "../tables/columns.ts";
import { projectLayout } from "./on-flight.ts";
import { projectBook } from "./project-book.ts";

/** The ground that is counted, with the plots' own attributes and the field book's. */
export async function plotShapes(project: Project, flight: FlightRecord): Promise<PlotShapes> {
  const { file, plots = [], omitted } = await projectLayout(project, flight);
  if (!file) return { type: "FeatureCollection", features: [] };
  const book = await projectBook(project, file);
  const { columns, rows } = book ? sideBySide([file.table, book.table]) : file.table;
  const labels = labelsOf(file.table);
  return {
    type: "FeatureCollection",
    features: plots.map((outline, id) => ({
      type: "Feature",
      id,
      geometry: {
        type: "MultiPolygon",
        coordinates: mapOutline(outline, (pixel) => mapFromPixel(flight.placement, pixel)),
      },
      properties: {
        label: labels[id],
        attributes: Object.fromEntries(columns.map((name, i) => [name, rows[id][i]])),
        leftOut: omitted.get(id),
      },
    })),
  };
}
