import { z } from "zod";
import { metadataOf } from "../../networks/onnx.ts";
import { windowSchema } from "../../shared/teaching.ts";
import type { ModelFile } from "../segmentation/model-file.ts";

/** The key of a trained model's metadata that holds its design and where it came from. */
export const RECORD_KEY = "orthocover";

const originSchema = z.object({
  from: z.string().nullish(),
  data: z.array(z.object({ name: z.string(), withheld: z.record(z.string(), z.array(windowSchema)).optional() })),
});

/** The file name of the model that it started from, and the data sets that it learnt from last. */
export type Origin = z.infer<typeof originSchema>;

export function recordIn({ proto }: ModelFile): { format?: unknown } | null {
  try {
    return JSON.parse(metadataOf(proto)[RECORD_KEY]);
  } catch {
    return null;
  }
}

export function originOf(file: ModelFile): Origin {
  return originSchema.safeParse(recordIn(file)).data ?? { data: [] };
}
