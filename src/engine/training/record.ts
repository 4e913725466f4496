import { z } from "zod";
import { metadataOf } from "../../networks/onnx.ts";
import { windowSchema } from "../../shared/teaching.ts";
import type { ModelFile } from "../segmentation/model-file.ts";

/** The key of a trained model's metadata that holds its design and where it came from. */
export const RECORD_KEY = "orthocover";

const dataUseSchema = z.object({
  name: z.string(),
  withheld: z.record(z.string(), z.array(windowSchema)).optional(),
});
const lineageSchema = z.object({ data: z.array(dataUseSchema), ancestorsData: z.array(dataUseSchema).default([]) });

/** A data set that was learnt from. For a project, `withheld` has the test areas of each flight at that time. */
export type DataUse = z.infer<typeof dataUseSchema>;

export function recordIn({ proto }: ModelFile): { format?: unknown } | null {
  try {
    return JSON.parse(metadataOf(proto)[RECORD_KEY]);
  } catch {
    return null;
  }
}

/** All that a model learnt from, itself or through those that it started from. */
export function dataSeenBy(file: ModelFile): DataUse[] {
  const lineage = lineageSchema.safeParse(recordIn(file)).data;
  return lineage ? [...lineage.ancestorsData, ...lineage.data] : [];
}
