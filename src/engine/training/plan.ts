import { architectures } from "../../networks/architectures/index.ts";
import { outlineOf } from "../../networks/network.ts";
import { InputError } from "../../shared/errors.ts";
import type { Recipe } from "../../shared/training.ts";
import { memoryBytes } from "../datasets/load.ts";
import type { StartingPoint } from "./starting-point.ts";
import type { Plan } from "./trainer.ts";

const WEIGHT_DECAY = { adamw: 0.02, adam: 0, sgd: 5e-4 };
const DEFAULT_ADAM_RATE = 1e-3;
const SGD_RATE = 0.01;
/** Of the rate from random weights. */
const FINE_TUNING_RATE = 0.3;

/** Settles what the recipe leaves open. `trainingPixels` is the area of the training images. */
export function planOf(recipe: Recipe, { design, from, isFineTuning }: StartingPoint, trainingPixels: number): Plan {
  const { seed, optimiser, schedule, patience, threshold, batch, epochs } = recipe;
  const { stages, frozenInFineTuning, learningRate = DEFAULT_ADAM_RATE } = architectures[design.architecture];
  const frozenStages = recipe.freeze ?? (isFineTuning ? frozenInFineTuning : 0);
  if (frozenStages > stages.length) {
    throw new InputError(`--freeze ${frozenStages}: ${design.architecture} has ${stages.length} stages. Freeze fewer.`);
  }
  const classWeights = recipe.classWeights.length > 0 ? recipe.classWeights : Array(design.classCount).fill(1);
  if (classWeights.length !== design.classCount) {
    throw new InputError(`--class-weights: there are ${design.classCount} classes. Give a weight for each.`);
  }
  const stepsPerEpoch = Math.ceil(trainingPixels / (batch * design.tilePx ** 2));
  return {
    design,
    seed,
    optimiser,
    schedule,
    patience,
    threshold,
    stepsPerEpoch,
    step: {
      batch,
      frozenStages,
      loss: { kind: recipe.loss, classWeights, diceWeight: recipe.dice },
      // A few labelled tiles would give worse statistics than those that the model has.
      batchStatistics: !isFineTuning,
    },
    learningRate:
      recipe.learningRate ?? (optimiser === "sgd" ? SGD_RATE : learningRate) * (from ? FINE_TUNING_RATE : 1),
    weightDecay: recipe.weightDecay ?? WEIGHT_DECAY[optimiser],
    budget: epochs ? { steps: epochs * stepsPerEpoch } : { seconds: recipe.seconds ?? (isFineTuning ? 60 : 300) },
  };
}

/** The trainer holds weights, moments, the best weights and copies in transit; a replica, weights and gradients. */
const BYTES_PER_WEIGHT = { trainer: 40, replica: 32 };
/** A layer's result is kept for the backward pass, which makes temporary copies of its own. */
const BYTES_PER_ACTIVATION = 6;

/** How many replicas the memory holds. Refuses a plan that it cannot hold at all, naming one that fits. */
export function replicasThatFit(
  { design, step }: Plan,
  freeBytes = 0.8 * memoryBytes() - process.memoryUsage.rss(),
): number {
  const { weightCount, activationCount } = outlineOf(design);
  const spare = (batch: number): number =>
    freeBytes - BYTES_PER_WEIGHT.trainer * weightCount - BYTES_PER_ACTIVATION * activationCount * batch;
  const fitting = (batch: number): number => Math.floor(spare(batch) / (BYTES_PER_WEIGHT.replica * weightCount));
  if (fitting(step.batch) >= 1) return fitting(step.batch);
  let batch = step.batch;
  while (batch >= 1 && fitting(batch) < 1) batch = Math.floor(batch / 2);
  const gigabytes = (bytes: number): string => `${(bytes / 1e9).toFixed(1)} GB`;
  const needed = freeBytes - spare(step.batch) + BYTES_PER_WEIGHT.replica * weightCount;
  throw new InputError(
    `${design.architecture}: ${step.batch} tiles of ${design.tilePx} pixels need about ${gigabytes(needed)} of memory, and ${gigabytes(freeBytes)} can be had. ` +
      (batch >= 1 ? `Use --batch ${batch}, or a smaller --tile.` : "Use --size small, or a smaller --tile."),
  );
}
