import { join } from "node:path";
import { defineConfig } from "vitest/config";
import { listSkipped } from "./test/support/list-skipped.ts";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    globalSetup: "test/support/build.ts",
    // gdal-async and onnxruntime-node cannot be loaded in several threads of one process.
    pool: "forks",
    reporters: ["default", listSkipped()],
    maxWorkers: 2,
    // Tests start hundreds of processes, each of which would compile the code anew.
    env: { NODE_COMPILE_CACHE: join(import.meta.dirname, "node_modules", ".cache", "compiled") },
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
