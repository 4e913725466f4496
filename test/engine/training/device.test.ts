import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { scratchFolders } from "../../support/files.ts";
import { expectRefusal } from "../../support/refusal.ts";
import { QUICK, runTrain, writePlantSet } from "../../support/training.ts";

const scratch = scratchFolders();
const SOFTWARE_GPU = "/usr/lib/chromium/vk_swiftshader_icd.json";
const datasets = [writePlantSet(scratch())];

function trainOn(device, driver) {
  vi.stubEnv("VK_ICD_FILENAMES", driver);
  vi.stubEnv("CUDA_VISIBLE_DEVICES", "");
  const out = join(scratch(), "model.onnx");
  return runTrain({ ...QUICK, datasets, out, arch: "covernet", size: "tiny", steps: 1, validation: 0, device });
}

describe.skipIf(process.platform !== "linux" || (!existsSync(SOFTWARE_GPU) && !process.env.CI))("WebGPU", () => {
  test("with no driver, auto is the CPU and gpu is refused", async () => {
    expect((await trainOn("auto", "/no/such/driver.json")).device).toBe("cpu");
    await expectRefusal(trainOn("gpu", "/no/such/driver.json"), "--device gpu", /no GPU here/);
  });

  test("in software, it passes the check of its gradient and gives the CPU's loss", async () => {
    const [onGpu, onCpu] = [await trainOn("gpu", SOFTWARE_GPU), await trainOn("cpu", SOFTWARE_GPU)];
    expect(onGpu.device).toBe("webgpu");
    expect(onGpu.curve[0].loss).toBeCloseTo(onCpu.curve[0].loss, 3);
  });
});
