import type { Cell, Cover } from "../../shared/cover.ts";
import type { PlotShapes, ResultDetails } from "../../shared/project.ts";
import type { PlotShape } from "../plots/shapes.ts";

export interface PlotRow {
  index: number;
  shape: PlotShape;
  /** The plot's own attributes, then the field book's. */
  attributes: Map<string, Cell>;
  /** Null until the plot has been measured as it now is. */
  cover: (Pick<Cover, "classes" | "valid_m2"> & { area_m2: number | null; seen_pct: number | null }) | null;
}

/** Joins the plots to the rows of `plots.csv`, whose measured columns follow the users' own, from `area_m2` on. */
export function plotRows({ features }: PlotShapes, result: ResultDetails | undefined): PlotRow[] {
  const table = result?.table;
  if (!table || table.rows.length !== features.length) {
    return features.map((shape, index) => {
      return { index, shape, attributes: new Map(Object.entries(shape.properties.attributes)), cover: null };
    });
  }
  const places = new Map(table.columns.map((name, place) => [name, place]));
  const ownColumns = table.columns.slice(places.get("flight")! + 1, places.get("area_m2"));
  return table.rows.map((cells, index) => {
    const number = (column: string): number | null => (cells[places.get(column)!] as number | null) ?? null;
    const classes = result.classes.map(({ name }) => ({
      name,
      pixels: number(`${name}_px`) ?? 0,
      area_m2: number(`${name}_m2`),
      percent: number(`${name}_pct`),
    }));
    return {
      index,
      shape: features[index],
      attributes: new Map(ownColumns.map((name) => [name, cells[places.get(name)!]])),
      cover: { classes, area_m2: number("area_m2"), valid_m2: number("valid_m2"), seen_pct: number("seen_pct") },
    };
  });
}
