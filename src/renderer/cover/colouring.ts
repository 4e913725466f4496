import { useMemo } from "react";
import type { CoverClass } from "../../shared/model.ts";
import { useSession } from "../app/session.ts";
import { type Range, rangeOf } from "../../shared/ramp.ts";
import type { PlotRow } from "./rows.ts";

export interface Colouring {
  className: string;
  percents: (number | null)[];
  range: Range;
}

/** The cover that colours the plots: the chosen class's, or else that of the first after the background. */
export function useColouring(rows: PlotRow[], classes: CoverClass[]): Colouring | undefined {
  const chosen = useSession((session) => session.colourBy);
  const className = (classes.find(({ name }) => name === chosen) ?? classes[1] ?? classes[0]).name;
  return useMemo(() => {
    const percents = rows.map(({ cover }) => cover?.classes.find(({ name }) => name === className)?.percent ?? null);
    const range = rangeOf(percents);
    return range ? { className, percents, range } : undefined;
  }, [rows, className]);
}
