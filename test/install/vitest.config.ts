import { defineConfig } from "vitest/config";

// These need Electron's binary and a display, so `npm test` leaves them to the GitHub workflow.
export default defineConfig({ test: { include: ["test/install/*.desktop.ts"], testTimeout: 300_000 } });
