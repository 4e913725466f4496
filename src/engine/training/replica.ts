// The entry point of a process that runs graphs for the trainer.
import { messageOf } from "../../shared/errors.ts";
import { gpuProviders, openSession, type Provider, type Session, type Values } from "../segmentation/runtime.ts";

export type Slot = "step" | "validation" | "predict";
export type Request =
  | { type: "open"; slot: Slot; model: Uint8Array; provider: Provider; threads: number }
  | { type: "run"; slot: Slot; inputs: Record<string, Values> }
  | { type: "providers" };
export type Reply = { outputs?: Record<string, Values>; providers?: Provider[]; error?: string; usage?: Usage };

export interface Usage {
  cpu: NodeJS.CpuUsage;
  bytes: number;
}

const sessions = new Map<Slot, Session>();

async function answer(request: Request): Promise<Reply> {
  if (request.type === "providers") return { providers: await gpuProviders() };
  const session = sessions.get(request.slot);
  if (request.type === "open") {
    sessions.delete(request.slot);
    await session?.release();
    // A planned block would come on top of all that the first step took, and so double the memory.
    sessions.set(
      request.slot,
      await openSession(request.model, request.provider, request.threads, { planMemory: false }),
    );
    return {};
  }
  if (!session) throw new Error(`No ${request.slot} graph is open`);
  const outputs = Object.entries(await session.run(request.inputs));
  return { outputs: Object.fromEntries(outputs.map(([name, { data, dims }]) => [name, { data, dims }])) };
}

process.on("message", (request: Request) => {
  void answer(request)
    .catch((error) => ({ error: messageOf(error) }))
    // The callback takes the error of a send to a trainer that has gone.
    .then((reply) =>
      process.send?.({ ...reply, usage: { cpu: process.cpuUsage(), bytes: process.memoryUsage.rss() } }, () => {}),
    );
});

// Ctrl+C reaches every process of the terminal, and the trainer still needs this one to score its last weights.
process.on("SIGINT", () => {});
process.on("SIGTERM", () => {});
process.on("disconnect", () => process.kill(process.pid, "SIGKILL"));
