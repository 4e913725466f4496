import { fork } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync } from "node:fs";
import { cpus, release } from "node:os";
import { join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { encodeModel } from "../../networks/onnx.ts";
import { THRESHOLD_INPUT } from "../../networks/colour-rules.ts";
import { RGB_INPUT, servedModel } from "../../networks/serving.ts";
import { InputError } from "../../shared/errors.ts";
import { siblingModule, userFolder, version } from "../installation.ts";
import type { Model } from "./model.ts";
import { probePicture } from "./probe.ts";
import { NO_DEVICE, type Provider, type Trial, type TrialRequest } from "./runtime.ts";

export interface DeviceOptions {
  device?: "auto" | "cpu" | "gpu";
  threads?: number;
}

const TRIAL_LIMIT_MS = 120_000;
/** Drivers change, so a choice is made again now and then. */
const REMEMBER_MS = 30 * 24 * 3600 * 1000;

export async function chooseProvider(model: Model, { device = "auto", threads }: DeviceOptions): Promise<Provider> {
  // A colour rule costs less than the copy to a GPU.
  if (device === "cpu" || (device === "auto" && model.path === null)) return "cpu";
  const trials = device === "auto" ? await rememberedTrials(model, threads) : await tryProviders(model, threads);
  const [fastest] = trials
    .filter((trial) => "mpxPerSecond" in trial)
    .filter(({ provider }) => device === "auto" || provider !== "cpu")
    .sort((a, b) => b.mpxPerSecond - a.mpxPerSecond);
  if (fastest || device === "auto") return fastest?.provider ?? "cpu";
  const problems = trials.flatMap((trial) => ("problem" in trial ? `${trial.provider}: ${trial.problem}` : []));
  throw new InputError(
    `--device gpu: no GPU here runs ${model.name} (${problems.join("; ") || "its driver crashed"}). Use --device auto.`,
  );
}

async function rememberedTrials(model: Model, threads: number | undefined): Promise<Trial[]> {
  const folder = join(userFolder("cache"), "devices");
  const [anyModel, thisModel] = ["none", model.sha256].map((name) => join(folder, `${name}.json`));
  const machine = [version, release(), cpus()[0]?.model, threads, Math.floor(Date.now() / REMEMBER_MS)].join();
  for (const path of [thisModel, anyModel]) {
    try {
      const remembered = JSON.parse(readFileSync(path, "utf8"));
      if (remembered.machine === machine) return remembered.trials;
    } catch {
      // Not tried yet.
    }
  }
  const trials = await tryProviders(model, threads);
  const hasNoGpu = trials.every((trial) => "problem" in trial && trial.problem === NO_DEVICE);
  try {
    mkdirSync(folder, { recursive: true });
    writeFileAtomic.sync(hasNoGpu ? anyModel : thisModel, JSON.stringify({ machine, trials }));
  } catch {
    // A read-only home only means trying again next time.
  }
  return trials;
}

/**
 * Runs a tile of the real size on each GPU, and on the CPU if any works. That is done in a process of its own, where a
 * driver's crash or chatter does no harm.
 */
export async function tryProviders(model: Model, threads?: number): Promise<Trial[]> {
  const [width, height] = [model.tiling.x, model.tiling.y].map(({ corePx, marginPx }) => corePx + 2 * marginPx);
  const request: TrialRequest = {
    model: encodeModel(servedModel(model.proto, model.intake, model.outlet, false)),
    threads,
    inputs: {
      [RGB_INPUT]: probePicture({ width, height }),
      ...(model.needsThreshold && { [THRESHOLD_INPUT]: { data: Float32Array.of(20), dims: [] } }),
    },
  };
  const child = fork(siblingModule(import.meta.url, "device-trial"), {
    stdio: ["ignore", "ignore", "ignore", "ipc"],
    serialization: "advanced",
    execArgv: [],
    timeout: TRIAL_LIMIT_MS,
  });
  const trials: Trial[] = [];
  child.on("message", (trial: Trial) => trials.push(trial));
  child.send(request, () => {});
  await once(child, "close");
  return trials;
}
