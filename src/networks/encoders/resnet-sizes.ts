import type { NetworkSize } from "../architectures/architecture.ts";
import type { ResNetOptions } from "./resnet.ts";

/** Below the published size, every ResNet is one basic block to a layer. */
export function resNetAt(size: NetworkSize, published: ResNetOptions): ResNetOptions {
  if (size === "published") return published;
  return { ...published, depths: [1, 1, 1, 1], bottleneck: false, width: size === "small" ? 16 : 4 };
}
