/** Scores run from 0 to 1 (MCC from −1). One that is undefined is null, and is left out of means. */
export type Score = number | null;

export interface ClassScores {
  name: string;
  iou: Score;
  dice: Score;
  precision: Score;
  recall: Score;
  bf: Score;
  hd95_px: Score;
  /** Only where there are probabilities. */
  rmse?: Score;
  pixels: number;
  reference_px: number;
  area_m2: number | null;
  reference_m2: number | null;
  /** Both errors are absolute: the difference in m², and as a percentage of the reference. */
  area_error_m2: number | null;
  area_error_pct: number | null;
}

export interface Scores {
  /** How many pixels have both a prediction and a label. */
  pixels: number;
  accuracy: Score;
  miou: Score;
  mcc: Score;
  rmse?: Score;
  classes: ClassScores[];
  /** Pixels, with a row for each class of the reference and a column for each predicted class. */
  confusion: number[][];
}

export const overallScoreNames = ["accuracy", "miou", "mcc", "rmse"] as const;
export const classScoreNames = [
  "iou",
  "dice",
  "precision",
  "recall",
  "bf",
  "hd95_px",
  "rmse",
  "area_error_pct",
] as const;
export type ClassScoreName = (typeof classScoreNames)[number];

/** The SD is the sample's, so it needs two values. */
export interface Spread {
  n: number;
  mean: number | null;
  sd: number | null;
}

export type Spreads = Record<(typeof overallScoreNames)[number], Spread> & {
  classes: ({ name: string } & Record<ClassScoreName, Spread>)[];
};
