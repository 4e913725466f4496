import { existsSync } from "node:fs";

/** Debian's Chromium brings a Vulkan driver that runs on the CPU, and the loader that a machine with no GPU lacks. */
export const VULKAN_FOLDER = "/usr/lib/chromium";

export const SOFTWARE_GPU = `${VULKAN_FOLDER}/vk_swiftshader_icd.json`;

export const skipsWebGpu = process.platform !== "linux" || (!existsSync(SOFTWARE_GPU) && !process.env.CI);
