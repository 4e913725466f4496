import type { Cell } from "../../shared/cover.ts";

const collator = new Intl.Collator("en", { numeric: true });

/** The indices of the cells in order. Plot 2 comes before plot 10, and empty cells come last either way. */
export function sortedIndices(cells: Cell[], descending: boolean): number[] {
  return [...cells.keys()].sort((first, second) => {
    const [a, b] = [cells[first], cells[second]];
    if (a === null || b === null) return Number(a === null) - Number(b === null);
    const order = typeof a === "number" && typeof b === "number" ? a - b : collator.compare(String(a), String(b));
    return descending ? -order : order;
  });
}
