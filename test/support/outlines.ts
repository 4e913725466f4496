const cornersOf = (outline) => outline[0][0].slice(1);

/** The middle of each plot of a plot file, by its id as text. */
export function centresById({ outlines, table }, idColumn = "plot") {
  const middle = (corners) => [0, 1].map((axis) => corners.reduce((sum, at) => sum + at[axis], 0) / corners.length);
  const column = table.columns.indexOf(idColumn);
  return new Map(outlines.map((outline, index) => [String(table.rows[index][column]), middle(cornersOf(outline))]));
}

/** The largest distance from an expected centre to the one with its id. */
export function farthestApart(centres, expected) {
  return Math.max(...[...expected].map(([id, [x, y]]) => Math.hypot(centres.get(id)[0] - x, centres.get(id)[1] - y)));
}

export function sidesOf(outline) {
  const [ring] = outline[0];
  return ring.slice(1).map((corner, index) => Math.hypot(...corner.map((value, axis) => value - ring[index][axis])));
}
