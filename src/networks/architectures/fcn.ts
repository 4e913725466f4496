import { fcnDecoder } from "../decoders/fcn-decoder.ts";
import { onResNet } from "./on-resnet.ts";

/** Long et al. (2015), in MMSegmentation's form, where dilation takes the place of the skip layers. */
export const fcn = onResNet({
  summary: "Fully convolutional network: a dilated ResNet-50 and plain convolutions",
  fixedSize: false,
  decode: (scope, { layers, channels }) => ({ features: fcnDecoder(scope, layers[3], channels) }),
});
