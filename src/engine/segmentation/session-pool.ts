import { Replica } from "../training/replicas.ts";
import type { Session } from "./runtime.ts";

/** Each process holds a copy of the network and of a tile's features, some 150 MB for a small one. */
export const MAX_PROCESSES = 8;

/**
 * One session that runs tiles side by side, in a process for each core. ONNX Runtime's own threads share a small
 * network's work poorly, and this thread stays free to read, count and write.
 */
export async function openSessionPool(model: Uint8Array, cores: number): Promise<Session> {
  const count = Math.min(cores, MAX_PROCESSES);
  const replicas = Array.from({ length: count }, () => new Replica());
  const release = async (): Promise<void> => replicas.forEach((replica) => replica[Symbol.dispose]());
  try {
    await Promise.all(replicas.map((replica) => replica.open("predict", model, "cpu", Math.floor(cores / count))));
  } catch (error) {
    await release();
    throw error;
  }
  const idle = [...replicas];
  const waiting: ((replica: Replica) => void)[] = [];
  return {
    run: async (inputs) => {
      const replica = idle.pop() ?? (await new Promise<Replica>((resolve) => waiting.push(resolve)));
      try {
        return await replica.run("predict", inputs);
      } finally {
        const next = waiting.shift();
        if (next) next(replica);
        else idle.push(replica);
      }
    },
    release,
  };
}
