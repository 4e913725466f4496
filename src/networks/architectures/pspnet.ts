import { pyramidDecoder } from "../decoders/pyramid-decoder.ts";
import { onResNet } from "./on-resnet.ts";

/** Zhao et al. (2017). */
export const pspnet = onResNet({
  summary: "PSPNet: pooling to a pyramid of grids, on a dilated ResNet-50",
  decode: (scope, { layers, channels }) => ({ features: pyramidDecoder(scope, layers[3], channels) }),
});
