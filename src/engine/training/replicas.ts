import { fork, type ChildProcess } from "node:child_process";
import type { Graph } from "../../networks/graph.ts";
import { encodeModel, modelOf } from "../../networks/onnx.ts";
import { siblingModule } from "../installation.ts";
import type { Provider, Values } from "../segmentation/runtime.ts";
import type { Reply, Request, Slot, Usage } from "./replica.ts";

/** A process that runs graphs, one request at a time. The trainer's own thread stays free to prepare the next batch. */
export class Replica implements Disposable {
  /** Settles once the latest request has left this process. */
  sent: Promise<void> = Promise.resolve();
  /** Its CPU time so far, and the most memory that it has held. */
  usage: Usage = { cpu: { user: 0, system: 0 }, bytes: 0 };
  readonly #child: ChildProcess;
  #fail: (error: Error) => void = () => {};

  constructor(provider: Provider = "cpu") {
    this.#child = fork(siblingModule(import.meta.url, "replica"), {
      serialization: "advanced",
      execArgv: [],
      // Graphics drivers chatter, even when there is no GPU.
      stdio: ["ignore", "ignore", provider === "cpu" ? "inherit" : "ignore", "ipc"],
    });
    this.#child.on("error", (error) => this.#fail(error));
    this.#child.on("exit", (code, signal) => {
      this.#fail(new Error(`A training process ended (${signal ?? code}), perhaps for lack of memory`));
    });
  }

  async gpuProviders(): Promise<Provider[]> {
    return (await this.#ask({ type: "providers" })).providers ?? [];
  }

  async open(slot: Slot, model: Uint8Array, provider: Provider, threads: number): Promise<void> {
    await this.#ask({ type: "open", slot, model, provider, threads });
  }

  async run(slot: Slot, inputs: Record<string, Values>): Promise<Record<string, Values<Float32Array>>> {
    return (await this.#ask({ type: "run", slot, inputs })).outputs as Record<string, Values<Float32Array>>;
  }

  #ask(request: Request): Promise<Reply> {
    return new Promise((resolve, reject) => {
      this.#fail = reject;
      this.#child.once("message", (reply: Reply) => {
        if (reply.usage) this.usage = { ...reply.usage, bytes: Math.max(this.usage.bytes, reply.usage.bytes) };
        if (reply.error) reject(new Error(reply.error));
        else resolve(reply);
      });
      this.sent = new Promise((done) => this.#child.send(request, (error) => (error ? reject(error) : done())));
    });
  }

  [Symbol.dispose](): void {
    this.#fail = () => {};
    this.#child.kill("SIGKILL");
  }
}

/** Batch statistics of fewer tiles are too noisy to learn from. */
const FEWEST_TILES = 2;

/**
 * Processes that each take an equal part of the batch. One thread to a process scales far better than ONNX Runtime's
 * own threads do on a backward pass.
 */
export class Replicas implements Disposable {
  readonly each: readonly Replica[];
  readonly provider: Provider;
  readonly #threads: number;

  constructor(provider: Provider, threads: number, batch: number, most: number = Infinity) {
    let count = provider === "cpu" ? Math.max(1, Math.floor(Math.min(threads, batch / FEWEST_TILES, most))) : 1;
    while (batch % count !== 0) count--;
    this.each = Array.from({ length: count }, () => new Replica(provider));
    this.provider = provider;
    this.#threads = Math.floor(threads / count);
  }

  async open(slot: Slot, graph: Graph): Promise<void> {
    const model = encodeModel(modelOf(graph));
    await Promise.all(this.each.map((replica) => replica.open(slot, model, this.provider, this.#threads)));
  }

  async sent(): Promise<void> {
    await Promise.all(this.each.map((replica) => replica.sent));
  }

  [Symbol.dispose](): void {
    for (const replica of this.each) replica[Symbol.dispose]();
  }
}
