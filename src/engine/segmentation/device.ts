import { mkdirSync, readFileSync } from "node:fs";
import { cpus, release } from "node:os";
import { join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { encodeModel } from "../../networks/onnx.ts";
import { THRESHOLD_INPUT } from "../../networks/colour-rules.ts";
import { CLASSES_OUTPUT, RGB_INPUT, servedModel } from "../../networks/serving.ts";
import { InputError, messageOf } from "../../shared/errors.ts";
import { userFolder, version } from "../installation.ts";
import type { Model } from "./model.ts";
import { probePicture } from "./probe.ts";
import { gpuProviders, openSession, type Provider, type Session } from "./runtime.ts";

export interface DeviceOptions {
  device?: "auto" | "cpu" | "gpu";
  threads?: number;
}

export type Trial = { provider: Provider } & ({ mpxPerSecond: number } | { problem: string });

const MIN_AGREEMENT = 0.999;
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
  throw new InputError(`--device gpu: no GPU here runs ${model.name} (${problems.join("; ")}). Use --device auto.`);
}

async function rememberedTrials(model: Model, threads: number | undefined): Promise<Trial[]> {
  const folder = join(userFolder("cache"), "devices");
  const path = join(folder, `${model.sha256}.json`);
  const machine = [version, release(), cpus()[0]?.model, threads, Math.floor(Date.now() / REMEMBER_MS)].join();
  try {
    const remembered = JSON.parse(readFileSync(path, "utf8"));
    if (remembered.machine === machine) return remembered.trials;
  } catch {
    // Not tried yet.
  }
  const remember = (trials: Trial[]): void => {
    try {
      mkdirSync(folder, { recursive: true });
      writeFileAtomic.sync(path, JSON.stringify({ machine, trials }));
    } catch {
      // A read-only home only means trying again next time.
    }
  };
  // A driver that crashes the process during its trial must not crash the next run too.
  remember([]);
  const trials = await tryProviders(model, threads, false);
  remember(trials);
  return trials;
}

/** Runs a tile of the real size on each provider. A GPU counts only if it gives the CPU's classes. */
export async function tryProviders(model: Model, threads?: number, alwaysTimeCpu = true): Promise<Trial[]> {
  const bytes = encodeModel(servedModel(model.proto, model.intake, model.outlet, false));
  const [width, height] = [model.tiling.x, model.tiling.y].map(({ corePx, marginPx }) => corePx + 2 * marginPx);
  const inputs = {
    [RGB_INPUT]: probePicture({ width, height }),
    ...(model.needsThreshold && { [THRESHOLD_INPUT]: { data: Float32Array.of(20), dims: [] } }),
  };
  const time = async (session: Session): Promise<{ classes: ArrayLike<number>; mpxPerSecond: number }> => {
    try {
      await session.run(inputs);
      const started = performance.now();
      const classes = (await session.run(inputs))[CLASSES_OUTPUT].data;
      return { classes, mpxPerSecond: (width * height) / 1000 / (performance.now() - started) };
    } finally {
      await session.release();
    }
  };
  let onCpu: ReturnType<typeof time> | undefined;
  const cpu = (): ReturnType<typeof time> => (onCpu ??= openSession(bytes, "cpu", threads).then(time));
  const trials: Trial[] = [];
  for (const provider of await gpuProviders()) {
    try {
      const { classes, mpxPerSecond } = await time(await openSession(bytes, provider, threads));
      const expected = (await cpu()).classes;
      let same = 0;
      for (let i = 0; i < expected.length; i++) if (classes[i] === expected[i]) same++;
      const agrees = same >= MIN_AGREEMENT * expected.length;
      trials.push(agrees ? { provider, mpxPerSecond } : { provider, problem: "its classes differ from the CPU's" });
    } catch (error) {
      const isAbsent = /adapter|shared library|LoadLibrary|not found|no .*device/i.test(messageOf(error));
      trials.push({
        provider,
        problem: isAbsent ? "no such device or driver" : messageOf(error).split("\n")[0].slice(0, 200),
      });
    }
  }
  return onCpu || alwaysTimeCpu ? [{ provider: "cpu", mpxPerSecond: (await cpu()).mpxPerSecond }, ...trials] : trials;
}
