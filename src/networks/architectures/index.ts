import type { Architecture } from "./architecture.ts";
import { covernet } from "./covernet.ts";

/** By the name that `--arch` takes. */
export const architectures: Record<string, Architecture> = {
  covernet,
};
