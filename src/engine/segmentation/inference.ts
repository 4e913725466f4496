import { availableParallelism } from "node:os";
import { encodeModel } from "../../networks/onnx.ts";
import { servedModel } from "../../networks/serving.ts";
import { pixelCount, type Size } from "../imagery/window.ts";
import type { DeviceOptions } from "./device.ts";
import type { Model } from "./model.ts";
import { gpuFailure, openSession, type Provider, type Session, type Values } from "./runtime.ts";
import { openSessionPool } from "./session-pool.ts";
import { stacking } from "./stacking.ts";

export interface SegmenterOptions extends DeviceOptions {
  warn?: (message: string) => void;
  /** Whether whole pictures will be segmented, so that a large one repays starting a process for each core. */
  inBulk?: boolean;
}

const MIN_POOLED_PIXELS = 20e6;
/** A larger network keeps every core or a whole GPU busy with one tile, and copies of it could fill the memory. */
const MAX_SMALL_MODEL_BYTES = 10e6;

/** Runs a model on tiles in the way that suits the device, and on the CPU from the moment that a GPU fails. */
export class Inference {
  #provider: Provider;
  readonly #model: Model;
  readonly #options: SegmenterOptions;
  readonly #sessions = new Map<string, Promise<Session>>();

  constructor(model: Model, provider: Provider, options: SegmenterOptions) {
    this.#model = model;
    this.#provider = provider;
    this.#options = options;
  }

  get provider(): Provider {
    return this.#provider;
  }

  #sessionFor(picture: Size, withProbabilities: boolean): Promise<Session> {
    const isLong =
      Boolean(this.#options.inBulk) && this.#model.path !== null && pixelCount(picture) >= MIN_POOLED_PIXELS;
    const key = [this.#provider, withProbabilities, isLong].join();
    const session = this.#sessions.get(key) ?? this.#open(withProbabilities, isLong);
    this.#sessions.set(key, session);
    return session;
  }

  async #open(withProbabilities: boolean, isLong: boolean): Promise<Session> {
    const provider = this.#provider;
    const { threads = availableParallelism() } = this.#options;
    const { proto, intake, outlet } = this.#model;
    const bytes = encodeModel(servedModel(proto, intake, outlet, withProbabilities));
    const isSmall = bytes.length <= MAX_SMALL_MODEL_BYTES;
    if (provider === "cpu" && isSmall && isLong && threads > 1) return openSessionPool(bytes, threads);
    const session = await openSession(bytes, provider, threads);
    // The other providers compile the graph again for each new size of batch.
    return provider === "webgpu" && isSmall && intake.takesStacks ? stacking(session) : session;
  }

  async run(
    inputs: Record<string, Values>,
    picture: Size,
    withProbabilities: boolean,
  ): Promise<Record<string, Values>> {
    const provider = this.#provider;
    try {
      return await (await this.#sessionFor(picture, withProbabilities)).run(inputs);
    } catch (error) {
      if (provider === "cpu") throw error;
      if (this.#provider !== "cpu") this.#options.warn?.(gpuFailure(error));
      this.#provider = "cpu";
      return this.run(inputs, picture, withProbabilities);
    }
  }

  async close(): Promise<void> {
    await Promise.allSettled([...this.#sessions.values()].map(async (session) => (await session).release()));
    this.#sessions.clear();
  }
}
