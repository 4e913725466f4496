/** In class rasters and label masks: no imagery, or no label. */
export const NO_CLASS = 255;

export interface CoverClass {
  name: string;
  /** As `#rrggbb`. */
  colour: string;
}

export interface ModelInfo {
  /** What `--model` takes: a bundled name, or a file's path. */
  name: string;
  kind: "network" | "rule";
  description: string;
  classes: CoverClass[];
}
