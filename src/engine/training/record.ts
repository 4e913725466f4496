import { z } from "zod";
import { metadataOf } from "../../networks/onnx.ts";
import type { ModelFile } from "../segmentation/model-file.ts";

/** The key of a trained model's metadata that holds its design and where it came from. */
export const RECORD_KEY = "orthocover";

const dataSchema = z.object({ data: z.array(z.object({ name: z.string() })) });

export function recordIn({ proto }: ModelFile): { format?: unknown } | null {
  try {
    return JSON.parse(metadataOf(proto)[RECORD_KEY]);
  } catch {
    return null;
  }
}

/** The names of the data sets that it learnt from last. */
export function dataNamesOf(file: ModelFile): string[] {
  return dataSchema.safeParse(recordIn(file)).data?.data.map(({ name }) => name) ?? [];
}
