// Usage: node bench/teaching.ts [table|unseen|scratch|sparse|consolidation|next...] [--seconds 60 | --steps N] [--threads N]
// Models are kept in --out, so a later measurement reuses the base model and the fine-tuned one.
// --validate scores on training images that were not used, for tuning; --set '{"freeze":1}' changes the recipe.
import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { parseInput } from "../src/engine/commands/index.ts";
import { spreadOf } from "../src/engine/evaluation/statistics.ts";
import type { Dataset } from "../src/engine/labels/labelled.ts";
import { scoreOn } from "../src/engine/teaching/scoring.ts";
import { CONSOLIDATION } from "../src/engine/teaching/workflows.ts";
import { train } from "../src/engine/training/train.ts";
import { folder } from "./inputs.ts";
import { crop, everyNth, proposedAndRandom, sparselyLabelled } from "./teaching-data.ts";

const text = { type: "string" } as const;
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { seconds: text, steps: text, threads: text, out: text, set: text, validate: { type: "boolean" } },
});
const out = values.out ?? join(folder, "teaching");
const device = { device: "cpu", threads: values.threads ? Number(values.threads) : undefined } as const;
const minute = values.steps ? { steps: Number(values.steps) } : { seconds: Number(values.seconds ?? 60) };
const BASE_STEPS = 2500;
const SHORT_RUN = { steps: 150 };
mkdirSync(out, { recursive: true });

async function trained(name: string, datasets: Dataset[], settings: object): Promise<string> {
  const file = join(out, `${name}.onnx`);
  const request = {
    ...settings,
    ...JSON.parse(values.set ?? "{}"),
    ...device,
    datasets: [name],
    out: file,
    overwrite: true,
  };
  const context = { progress() {}, warn() {}, signal: new AbortController().signal };
  const { steps, seconds, cpu_seconds } = await train(datasets, parseInput("train", request), context);
  console.log(`  ${name}: ${steps} steps, ${seconds.toFixed(0)} s, ${cpu_seconds.toFixed(0)} s of CPU`);
  return file;
}

function kept(name: string, make: () => Promise<string>): Promise<string> | string {
  return existsSync(join(out, `${name}.onnx`)) ? join(out, `${name}.onnx`) : make();
}

async function report(title: string, model: string, name: string): Promise<number> {
  const labels = values.validate ? everyNth(await crop(name, "train"), 12, 0.1) : await crop(name, "test");
  const { miou, iou } = await scoreOn(labels, model, device);
  console.log(`${title}, on ${name}: mIoU ${miou?.toFixed(3)} (${iou.map((each) => each?.toFixed(3)).join(", ")})`);
  return miou ?? NaN;
}

const base = async (): Promise<string> =>
  kept("base", async () =>
    trained("base", await Promise.all(["maize", "soy", "wheat", "oilseed-rape"].map((name) => crop(name, "train"))), {
      arch: "covernet",
      rename: ["vegetation=crop", "oilseed rape=crop", "other plants=weed"],
      shares: [3, 2, 1, 1],
      steps: BASE_STEPS,
    }),
  );
const sixImages = async (): Promise<Dataset> => everyNth(await crop("potato", "train"), 6, 0.5);
const fineTuned = async (): Promise<string> =>
  trained("unseen", [await sixImages()], { from: await base(), ...minute });

const measurements: Record<string, () => Promise<unknown>> = {
  async table() {
    for (const name of ["potato", "maize"]) {
      await report("crop-weed", "crop-weed", name);
      await report("Fine-tuned", await trained(name, [await crop(name, "train")], minute), name);
    }
  },
  async unseen() {
    await report("The base model, which has seen no potato", await base(), "potato");
    await report("Taught from six images", await fineTuned(), "potato");
  },
  scratch: async () =>
    report("From scratch", await trained("scratch", [await sixImages()], { arch: "covernet", ...minute }), "potato"),
  async sparse() {
    const model = await trained("sparse", [sparselyLabelled(await sixImages(), 0.05)], {
      from: await base(),
      ...minute,
    });
    await report("Taught from 5% of their pixels", model, "potato");
  },
  async consolidation() {
    const from = await kept("unseen", fineTuned);
    const both = await trained("consolidated", [await crop("maize", "train"), await sixImages()], {
      from,
      ...CONSOLIDATION,
      ...minute,
    });
    for (const [stage, model] of Object.entries({ Base: await base(), "Fine-tuned": from, Consolidated: both })) {
      for (const name of ["maize", "potato"]) await report(stage, model, name);
    }
  },
  async next() {
    const from = await base();
    const gains = [];
    for (const seed of [1, 2, 3, 4, 5]) {
      const scores = [];
      for (const [way, tiles] of Object.entries(
        await proposedAndRandom(await crop("potato", "train"), from, seed, device),
      )) {
        scores.push(
          await report(`Seed ${seed}, ${way}`, await trained(way, [tiles], { from, seed, ...SHORT_RUN }), "potato"),
        );
      }
      gains.push(scores[0] - scores[1]);
    }
    const { mean, sd } = spreadOf(gains);
    console.log(`Proposed less random: ${mean?.toFixed(3)} (SD ${sd?.toFixed(3)})`);
  },
};

for (const name of positionals.length > 0 ? positionals : Object.keys(measurements)) await measurements[name]();
