import { availableParallelism } from "node:os";
import { THRESHOLD_INPUT } from "../../networks/colour-rules.ts";
import { encodeModel } from "../../networks/onnx.ts";
import { CLASSES_OUTPUT, PROBABILITIES_OUTPUT, RGB_INPUT, servedModel } from "../../networks/serving.ts";
import { InputError, messageOf } from "../../shared/errors.ts";
import { NO_CLASS } from "../../shared/model.ts";
import type { Picture } from "../imagery/picture.ts";
import { forEachGap } from "../imagery/validity.ts";
import { copyShared, grow, pixelCount, type Size, wholeOf, type Window } from "../imagery/window.ts";
import { overlapped } from "../overlapped.ts";
import { chooseProvider, type DeviceOptions } from "./device.ts";
import type { Model } from "./model.ts";
import { excessGreenThreshold } from "./otsu.ts";
import { openSession, type Provider, type Session, type Values } from "./runtime.ts";
import { MAX_PROCESSES, openSessionPool } from "./session-pool.ts";
import { type Tile, tilesOver } from "./tiling.ts";

export interface Segmentation {
  /** `NO_CLASS` where there is no imagery. */
  classes: Uint8Array;
  /** A plane for each class, if asked for. They mean nothing where there is no imagery. */
  probabilities?: Float32Array;
}

export interface SegmentOptions {
  probabilities?: boolean;
  /** Tiles whose core this refuses are skipped, and their pixels have no class. */
  wanted?: (core: Window) => boolean;
  /** Stands in for `segmentTile`, as a cache does. */
  coreOf?: (tile: Tile) => Promise<Segmentation>;
  signal?: AbortSignal;
}

export interface SegmenterOptions extends DeviceOptions {
  warn?: (message: string) => void;
  /** Whether whole pictures will be segmented, so that a large one repays starting a process for each core. */
  inBulk?: boolean;
}

/** Tiles being read while one is in the network. */
const TILES_AT_ONCE = Math.max(4, Math.min(availableParallelism(), MAX_PROCESSES));
const MIN_POOLED_PIXELS = 20e6;
/** A large network keeps ONNX Runtime's own threads busy, and copies of it could fill the memory. */
const MAX_POOLED_MODEL_BYTES = 10e6;

export async function openSegmenter(model: Model, options: SegmenterOptions = {}): Promise<Segmenter> {
  return new Segmenter(model, await chooseProvider(model, options), options);
}

export class Segmenter implements AsyncDisposable {
  readonly model: Model;
  #provider: Provider;
  readonly #options: SegmenterOptions;
  readonly #sessions = new Map<string, Promise<Session>>();
  readonly #thresholds = new WeakMap<Picture, Promise<number>>();

  constructor(model: Model, provider: Provider, options: SegmenterOptions) {
    this.model = model;
    this.#provider = provider;
    this.#options = options;
  }

  get provider(): Provider {
    return this.#provider;
  }

  tilesOver(picture: Picture, window: Window): Tile[] {
    const { resolutionCm } = this.model.tiling;
    if (resolutionCm && !picture.gsdCm) {
      throw new InputError(
        `${this.model.name}: it runs at ${resolutionCm} cm a pixel, and the image's pixel size is unknown. Give it with --gsd.`,
      );
    }
    return tilesOver(this.model.tiling, picture, window);
  }

  async segment(
    picture: Picture,
    window: Window = wholeOf(picture),
    options: SegmentOptions = {},
  ): Promise<Segmentation> {
    const classes = new Uint8Array(pixelCount(window)).fill(NO_CLASS);
    const probabilities = options.probabilities
      ? new Float32Array(classes.length * this.model.classes.length)
      : undefined;
    const tiles = this.tilesOver(picture, window).filter(({ core }) => options.wanted?.(core) ?? true);
    for await (const [tile, done] of overlapped(tiles, TILES_AT_ONCE, (each) =>
      options.coreOf ? options.coreOf(each) : this.segmentTile(picture, each, options),
    )) {
      copyShared(done.classes, tile.core, classes, window);
      if (probabilities && done.probabilities) copyShared(done.probabilities, tile.core, probabilities, window);
    }
    return { classes, probabilities };
  }

  /** Gives the tile's core. */
  async segmentTile(picture: Picture, tile: Tile, options: SegmentOptions = {}): Promise<Segmentation> {
    options.signal?.throwIfAborted();
    const { core, source, input, filled } = tile;
    const block = await picture.read(source, filled);
    const isResampled = filled.width !== source.width || filled.height !== source.height;
    const valid = isResampled ? (await picture.read(core)).valid : cut(block.valid, source, core);
    if (!valid.some(Boolean)) return { classes: valid.fill(NO_CLASS) };

    const inputs: Record<string, Values> = {
      [RGB_INPUT]: { data: cut(block.rgb, filled, wholeOf(input)), dims: [1, 3, input.height, input.width] },
    };
    if (this.model.needsThreshold)
      inputs[THRESHOLD_INPUT] = { data: Float32Array.of(await this.thresholdFor(picture)), dims: [] };
    const outputs = await this.#run(inputs, options.probabilities ?? false, picture);
    const output = grow(wholeOf(input), -this.model.tiling.cropPx);
    if (outputs[CLASSES_OUTPUT].data.length !== pixelCount(output)) {
      throw new InputError(
        `${this.model.name}: its output does not fit a tile of ${input.width} × ${input.height}. Export it with a fixed size.`,
      );
    }
    const coreOf = <Data extends Values["data"]>(data: Data): Data =>
      isResampled
        ? resampledCore(data, output, tile)
        : cut(data, output, { ...core, x: core.x - source.x + filled.x, y: core.y - source.y + filled.y });
    const classes = coreOf(outputs[CLASSES_OUTPUT].data as Uint8Array);
    forEachGap(valid, (start, end) => classes.fill(NO_CLASS, start, end));
    return {
      classes,
      probabilities: outputs[PROBABILITIES_OUTPUT] && coreOf(outputs[PROBABILITIES_OUTPUT].data as Float32Array),
    };
  }

  /** Otsu's threshold, found once for each picture. */
  thresholdFor(picture: Picture): Promise<number> {
    const threshold = this.#thresholds.get(picture) ?? excessGreenThreshold(picture);
    this.#thresholds.set(picture, threshold);
    return threshold;
  }

  async #run(
    inputs: Record<string, Values>,
    withProbabilities: boolean,
    picture: Size,
  ): Promise<Record<string, Values>> {
    const provider = this.#provider;
    const { inBulk, threads = availableParallelism() } = this.#options;
    const { proto, intake, outlet, path } = this.model;
    const isLong = inBulk && path !== null && pixelCount(picture) >= MIN_POOLED_PIXELS;
    const open = (): Promise<Session> => {
      const bytes = encodeModel(servedModel(proto, intake, outlet, withProbabilities));
      const suitsPool = isLong && provider === "cpu" && threads > 1 && bytes.length <= MAX_POOLED_MODEL_BYTES;
      return suitsPool ? openSessionPool(bytes, threads) : openSession(bytes, provider, threads);
    };
    const key = [provider, withProbabilities, isLong].join();
    const session = this.#sessions.get(key) ?? open();
    this.#sessions.set(key, session);
    try {
      return await (await session).run(inputs);
    } catch (error) {
      if (provider === "cpu") throw error;
      if (this.#provider !== "cpu")
        this.#options.warn?.(`The GPU failed (${messageOf(error)}), so the CPU takes over.`);
      this.#provider = "cpu";
      return this.#run(inputs, withProbabilities, picture);
    }
  }

  async close(): Promise<void> {
    await Promise.allSettled([...this.#sessions.values()].map(async (session) => (await session).release()));
    this.#sessions.clear();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }
}

function blankLike<Data extends Values["data"]>(data: Data, length: number): Data {
  return (data instanceof Uint8Array ? new Uint8Array(length) : new Float32Array(length)) as Data;
}

/** The planes of `data`, which holds `from`, over `to`: zero where `from` does not reach. */
function cut<Data extends Values["data"]>(data: Data, from: Window, to: Window): Data {
  if (from.x === to.x && from.y === to.y && from.width === to.width && from.height === to.height) return data;
  const part = blankLike(data, (data.length / pixelCount(from)) * pixelCount(to));
  copyShared(data, from, part, to);
  return part;
}

/** Gives each pixel of the core the value of the model's pixel that holds its centre. */
function resampledCore<Data extends Values["data"]>(data: Data, output: Window, { core, source, filled }: Tile): Data {
  const lookup = (start: "x" | "y", length: "width" | "height"): Int32Array =>
    Int32Array.from({ length: core[length] }, (_, i) => {
      const inFilled = Math.floor(((core[start] + i + 0.5 - source[start]) * filled[length]) / source[length]);
      return Math.max(0, Math.min(output[length] - 1, filled[start] + inFilled - output[start]));
    });
  const [columns, rows] = [lookup("x", "width"), lookup("y", "height")];
  const planes = data.length / pixelCount(output);
  const values = blankLike(data, planes * pixelCount(core));
  let next = 0;
  for (let plane = 0; plane < planes; plane++) {
    for (const row of rows) {
      const offset = (plane * output.height + row) * output.width;
      for (const column of columns) values[next++] = data[offset + column];
    }
  }
  return values;
}
