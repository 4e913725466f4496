import type { ReactNode } from "react";
import type { ModelScores } from "../../shared/teaching.ts";
import { formatNumber } from "../format.ts";

export function ScoreTable({
  classes,
  columns,
}: {
  classes: string[];
  columns: (ModelScores & { title: string })[];
}): ReactNode {
  const row = (name: string, scoreOf: (column: ModelScores) => number | null): ReactNode => (
    <tr key={name}>
      <th scope="row">{name}</th>
      {columns.map((column) => (
        <td key={column.title}>{formatNumber(scoreOf(column), 2)}</td>
      ))}
    </tr>
  );
  return (
    <table className="teach-scores">
      <thead>
        <tr>
          <th scope="col" title="Overlap of mask and labels, from 0 to 1">
            IoU
          </th>
          {columns.map(({ title }) => (
            <th key={title} scope="col">
              {title}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>{classes.map((name, index) => row(name, ({ iou }) => iou[index]))}</tbody>
      <tfoot>{row("Mean", ({ miou }) => miou)}</tfoot>
    </table>
  );
}
