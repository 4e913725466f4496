import { noise, roughNoise, smoothStep } from "./noise.ts";
import { columnPitchM, heightPx, trialFromPixel, widthPx } from "./trial.ts";

/** From 0 to 1: how far a point lies inside a wheel track, and the height of the tyre's print there. */
function wheelTrack(acrossM: number, alongM: number, halfWidthM: number): { inside: number; printM: number } {
  const inside = 1 - smoothStep(0.7 * halfWidthM, 1.15 * halfWidthM, Math.abs(acrossM));
  const lug = Math.sin((alongM + Math.abs(acrossM) * 0.9) * 38);
  return { inside, printM: inside * (0.005 * lug * smoothStep(-0.5, 0.4, noise(alongM * 0.7, 9)) - 0.02) };
}

/** Tilled soil with the drill's and the sprayer's tracks, lit from the top left, as interleaved RGB. */
export function paintSoil(): Float32Array {
  const rgb = new Float32Array(widthPx * heightPx * 3);
  const heightsM = new Float32Array(widthPx * heightPx);
  for (let y = 0, index = 0; y < heightPx; y++) {
    for (let x = 0; x < widthPx; x++, index++) {
      const [u, v] = trialFromPixel(x, y);
      const lane = Math.round(u / columnPitchM);
      const drill = wheelTrack(u - lane * columnPitchM + 0.03 * noise(v * 0.4, lane * 7), v + lane * 31, 0.12);
      const sprayer = wheelTrack(Math.abs(v - 8 - 0.15 * noise(u * 0.12, 3)) - 0.75, u, 0.21);
      const track = sprayer.inside > 0 ? sprayer : drill;
      const clods = 0.02 * roughNoise(u * 17, v * 15) * (1 + 0.5 * noise(u * 0.9, v * 0.6));
      const harrow = 0.004 * noise(u * 14, v * 0.5);
      heightsM[index] = (clods + harrow) * (1 - 0.55 * track.inside) + track.printM;
      const slope = x > 0 && y > 0 ? heightsM[index] - heightsM[index - widthPx - 1] : 0;
      const dryness = 0.13 * roughNoise(u * 0.17 + 40, v * 0.2) + 0.05 * roughNoise(u * 2.2, v * 0.9);
      const light = (1 + dryness + 0.09 * track.inside) * (1 + 26 * slope + 3 * clods);
      rgb[index * 3] = 146 * light;
      rgb[index * 3 + 1] = 126 * light + 14 * dryness;
      rgb[index * 3 + 2] = 102 * light + 34 * dryness;
    }
  }
  return rgb;
}
