import { NO_CLASS } from "../../shared/model.ts";
import type { Picture } from "../imagery/picture.ts";
import { wholeOf, type Window } from "../imagery/window.ts";
import type { Segmenter } from "../segmentation/segmenter.ts";

const LEVELS = 4;
/** A tile with less imagery than this is not worth a visit. */
const LEAST_IMAGERY = 0.25;

export interface Candidate {
  /** How close the two likeliest classes are, on average: 0 when the model is sure everywhere, 1 when it nowhere is. */
  uncertainty: number;
  /** The root of a histogram of colours for each predicted class, so that the distance of two is Hellinger's. */
  looks: Float32Array;
}

/** Null where there is too little imagery. */
export async function candidateAt(picture: Picture, window: Window, segmenter: Segmenter): Promise<Candidate | null> {
  const { rgb, valid } = await picture.read(window);
  if (valid.filter(Boolean).length < LEAST_IMAGERY * valid.length) return null;
  // Alone, it costs the network far less than the tiles of a full run that it lies in.
  const alone: Picture = {
    ...wholeOf(window),
    gsdCm: picture.gsdCm,
    read: (part, size) => picture.read({ ...part, x: part.x + window.x, y: part.y + window.y }, size),
  };
  const { classes, probabilities = [] } = await segmenter.segment(alone, wholeOf(alone), { probabilities: true });
  const [count, classCount] = [classes.length, segmenter.model.classes.length];
  const bins = new Float32Array(classCount * LEVELS ** 3);
  const level = (value: number): number => (value * LEVELS) >> 8;
  let [seen, doubt] = [0, 0];
  for (let i = 0; i < count; i++) {
    if (classes[i] === NO_CLASS) continue;
    let [first, second] = [0, 0];
    for (let at = i; at < probabilities.length; at += count) {
      second = Math.max(second, Math.min(first, probabilities[at]));
      first = Math.max(first, probabilities[at]);
    }
    doubt += 1 - (first - second);
    seen++;
    bins[
      ((classes[i] * LEVELS + level(rgb[i])) * LEVELS + level(rgb[count + i])) * LEVELS + level(rgb[2 * count + i])
    ]++;
  }
  return { uncertainty: doubt / seen, looks: bins.map((pixels) => Math.sqrt(pixels / seen)) };
}

function distance(a: Candidate, b: Candidate): number {
  return Math.sqrt(a.looks.reduce((total, value, index) => total + (value - b.looks[index]) ** 2, 0));
}

/** One after another, the candidate that is most uncertain and least like any that is labelled or chosen already. */
export function mostWorthLabelling<Each extends Candidate>(
  candidates: readonly Each[],
  labelled: readonly Candidate[],
  count: number,
): Each[] {
  const chosen: Each[] = [];
  const worth = (candidate: Each): number =>
    candidate.uncertainty *
    Math.min(Math.SQRT2, ...[...labelled, ...chosen].map((other) => distance(candidate, other)));
  const left = [...candidates];
  while (chosen.length < count && left.length > 0) {
    const worths = left.map(worth);
    chosen.push(...left.splice(worths.indexOf(Math.max(...worths)), 1));
  }
  return chosen;
}
