import { createHash } from "node:crypto";
import { readFileSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { deserialize, serialize } from "node:v8";
import writeFileAtomic from "write-file-atomic";
import type { Weights } from "../../networks/scope.ts";
import type { Source } from "../datasets/sample.ts";
import type { TrainingState } from "./trainer.ts";

interface Saved {
  fingerprint: string;
  state: TrainingState;
  /** The hash of the model that a stopped run left, which the same run may replace. */
  interim?: string;
}

/** Differs if the data, the settings or the first weights do. */
export function fingerprintOf(settings: unknown, sources: readonly Source[], weights: Weights): string {
  const hash = createHash("sha256").update(JSON.stringify(settings));
  for (const { samples } of sources) for (const { pixels } of samples) hash.update(pixels);
  for (const values of weights.values()) hash.update(values);
  return hash.digest("hex");
}

function sha256Of(bytes: Uint8Array): string {
  return createHash("sha256").update(bytes).digest("hex");
}

/** A hidden file beside the model, from which the same command goes on after an interruption. */
export class Checkpoint {
  readonly #model: string;
  readonly #path: string;
  #saved: Saved | undefined;

  constructor(modelPath: string) {
    this.#model = modelPath;
    this.#path = join(dirname(modelPath), `.${basename(modelPath)}.checkpoint`);
    try {
      this.#saved = deserialize(readFileSync(this.#path));
    } catch {
      // There is none, or none that can be read: the run starts afresh.
    }
  }

  /** Whether the file in the model's place is what a stopped run left there. */
  ownsModel(): boolean {
    try {
      return this.#saved?.interim === sha256Of(readFileSync(this.#model));
    } catch {
      return false;
    }
  }

  stateOf(fingerprint: string): TrainingState | undefined {
    return this.#saved?.fingerprint === fingerprint ? this.#saved.state : undefined;
  }

  async save(fingerprint: string, state: TrainingState, interimModel?: Uint8Array): Promise<void> {
    this.#saved = { fingerprint, state, interim: interimModel ? sha256Of(interimModel) : this.#saved?.interim };
    await writeFileAtomic(this.#path, serialize(this.#saved));
  }

  remove(): void {
    rmSync(this.#path, { force: true });
  }
}
