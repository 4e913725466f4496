/** Where the stretch of equal values that starts at `start` ends, `end` at the latest. */
export function runEnd(values: Uint8Array, start: number, end: number): number {
  const value = values[start];
  let next = start + 1;
  while (next < end && values[next] === value) next++;
  return next;
}
