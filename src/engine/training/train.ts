import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { basename, dirname, resolve } from "node:path";
import { outlineOf } from "../../networks/network.ts";
import { Random } from "../../networks/random.ts";
import type { CommandInput } from "../../shared/commands/index.ts";
import { InputError } from "../../shared/errors.ts";
import { recipeSchema, type CurvePoint, type TrainingSummary } from "../../shared/training.ts";
import type { Context } from "../commands/handler.ts";
import { Batches } from "../datasets/batches.ts";
import { joinClasses } from "../datasets/classes.ts";
import type { LoadOptions } from "../datasets/load.ts";
import { countClasses } from "../datasets/sample.ts";
import { areaOf } from "../datasets/split.ts";
import { writeResultFile } from "../files/result.ts";
import type { Dataset } from "../labels/labelled.ts";
import { Checkpoint, fingerprintOf } from "./checkpoint.ts";
import { startReplicas } from "./device.ts";
import { loadMaterial } from "./material.ts";
import { planOf, replicasThatFit } from "./plan.ts";
import { startingPoint } from "./starting-point.ts";
import { encodeTrained } from "./trained-model.ts";
import { freshState, runTraining, type Snapshot } from "./trainer.ts";
import { validationTiles } from "./validation.ts";

export type TrainOptions = Omit<CommandInput<"train">, "datasets">;

export interface TrainHooks extends Pick<LoadOptions, "view"> {
  /** When the time budget began, on the clock of `performance.now()`. By default, now. */
  startedMs?: number;
  /** Called after each validation. `best` encodes the model to keep, when this validation made a new one. */
  onValidated?: (point: CurvePoint, best: (() => Uint8Array) | null) => Promise<void> | void;
}

function describe({ loss, miou }: Pick<CurvePoint, "loss" | "miou">): string {
  return `loss ${loss.toFixed(3)}${miou === null ? "" : `, validation mIoU ${miou.toFixed(3)}`}`;
}

/** Trains a network and writes it to `options.out`. If the signal stops it, the best model so far is written. */
export async function train(
  datasets: readonly Dataset[],
  options: TrainOptions,
  context: Context,
  { startedMs = performance.now(), view, onValidated }: TrainHooks = {},
): Promise<TrainingSummary> {
  const { signal } = context;
  const out = resolve(options.out);
  if (options.seconds && options.epochs) throw new InputError("--seconds and --epochs: give only one of them.");
  if (!out.toLowerCase().endsWith(".onnx")) throw new InputError(`${options.out}: name a file that ends in .onnx.`);
  for (const { notes } of datasets) notes.forEach((note) => context.warn(note));
  const joined = joinClasses(datasets, options.rename);
  const classes = joined.names;
  if (joined.indices.some((own) => classes.some((_, index) => !own.includes(index))) && options.rename.length === 0) {
    context.warn(`The data sets' classes differ, so the model gets all of ${classes.join(", ")}. --rename joins them.`);
  }
  const start = await startingPoint(options, classes, signal);
  const { design } = start;
  const checkpoint = new Checkpoint(out);
  const overwrite = options.overwrite || checkpoint.ownsModel();

  const { summary, failure } = await writeResultFile(
    out,
    { overwrite, inputs: start.path ? [start.path] : [] },
    async (staged) => {
      const material = await loadMaterial(datasets, joined, {
        ...options,
        view,
        onImage(fraction) {
          signal.throwIfAborted();
          context.progress({ label: "Reading the labels", fraction: 0.02 * fraction });
        },
      });
      const recipe = recipeSchema.parse(options);
      const plan = planOf(recipe, start, areaOf(material.training.flatMap(({ samples }) => samples)));
      const fingerprint = fingerprintOf([recipe, design, options.shares], material.training, start.weights);
      const resumed = checkpoint.stateOf(fingerprint);
      if (resumed) context.warn(`Going on from step ${resumed.steps} of an interrupted run.`);
      else if (!options.overwrite && existsSync(out)) {
        throw new InputError(
          `${options.out}: a run with other settings or labels left it. Add --overwrite to replace it.`,
        );
      }
      const state = resumed ?? freshState(start.weights);
      const batches = new Batches(material.training, {
        ...design,
        augment: recipe.augment.filter((name) => name !== "none"),
        augmentStrength: recipe.augmentStrength,
      });
      const validation = validationTiles(material.validation, design);
      const pixels = validation
        .flat()
        .flatMap((tile) => countClasses(tile, classes.length))
        .reduce((a, b) => a + b, 0);
      if (pixels === 0 && recipe.validation > 0)
        context.warn("There are too few labels to set any aside for validation.");
      using replicas = await startReplicas(options.device, {
        plan,
        weights: state.weights,
        batch: batches.draw(recipe.batch, new Random(0)),
        threads: options.threads ?? availableParallelism(),
        mostReplicas: replicasThatFit(plan),
      });

      const data = datasets.map(({ path, items }) => ({
        name: `${basename(dirname(resolve(path)))}/${basename(resolve(path))}`,
        images: items.length,
      }));
      const encode = ({ weights, thresholds, miou, iou }: Snapshot): Uint8Array =>
        encodeTrained({
          design,
          classes,
          weights,
          thresholds,
          description: options.description ?? `${design.architecture} for ${classes.join(", ")}`,
          provenance: { from: start.from && basename(start.from), data, recipe, validation: { miou, iou, pixels } },
        });
      let smoothLoss: number | undefined;
      mkdirSync(dirname(out), { recursive: true });
      const ended = await runTraining(state, {
        plan,
        replicas,
        batches,
        validation,
        startedMs,
        signal,
        onStep({ progress, curve }, loss) {
          smoothLoss = 0.95 * (smoothLoss ?? loss) + 0.05 * loss;
          const label = `Learning: ${describe({ loss: smoothLoss, miou: curve.at(-1)?.miou ?? null })}`;
          context.progress({ label, fraction: 0.02 + 0.98 * progress });
        },
        async onValidated({ curve, best, progress }, isBest) {
          const point = curve[curve.length - 1];
          context.log?.(
            `Step ${point.step}, epoch ${point.epoch.toFixed(1)}, ${point.seconds.toFixed(0)} s: ${describe(point)}`,
          );
          if (progress < 1) await checkpoint.save(fingerprint, state);
          await onValidated?.(point, isBest && best ? () => encode(best) : null);
        },
      });

      const { best, steps, curve } = state;
      const diverged = `The loss became NaN at step ${steps + 1}. Lower --learning-rate, which was ${plan.learningRate}.`;
      if (!best)
        throw ended === "diverged" ? new InputError(`${options.out}: nothing was learnt. ${diverged}`) : signal.reason;
      const model = encode(best);
      writeFileSync(staged, model);
      if (ended === "stopped") await checkpoint.save(fingerprint, state, model);
      return {
        failure:
          ended === "diverged" && new InputError(`${options.out}: it holds the best model until then. ${diverged}`),
        summary: {
          model: out,
          architecture: design.architecture,
          size: design.size,
          from: start.from,
          classes,
          parameters: outlineOf(design).weightCount,
          device: replicas.provider,
          seconds: state.seconds,
          steps,
          epochs: steps / plan.stepsPerEpoch,
          ended: ended === "diverged" ? "stopped" : ended,
          validation: { miou: best.miou, iou: best.iou, pixels },
          thresholds: best.thresholds,
          curve,
        } satisfies TrainingSummary,
      };
    },
  );
  if (failure || summary.ended !== "stopped") checkpoint.remove();
  if (failure) throw failure;
  return summary;
}
