import type { ReactNode } from "react";

/** The letter that ties a model's picker, map and figures together. */
export function ModelTag({ index }: { index: number }): ReactNode {
  return <span className="model-tag">{letterOf(index)}</span>;
}

export function letterOf(index: number): string {
  return "ABCD"[index];
}
