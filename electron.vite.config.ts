import react from "@vitejs/plugin-react";
import { defineConfig } from "electron-vite";

export default defineConfig({
  // The installers give the main process no node_modules.
  main: { build: { externalizeDeps: false } },
  // A sandboxed preload cannot be an ES module.
  preload: { build: { rolldownOptions: { output: { format: "cjs", entryFileNames: "[name].cjs" } } } },
  renderer: {
    plugins: [react()],
    // The page's content security policy allows no inlined fonts.
    build: { license: { fileName: "licences.md" }, minify: true, assetsInlineLimit: 0, chunkSizeWarningLimit: 4000 },
  },
});
