import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { app } from "electron";
import { Engine } from "./engine.ts";
import { openWindow } from "./window.ts";

/** The project or flight among a command line's words. From a clone, the first word is the app's own folder. */
function pathAmong(argv: string[], folder: string): string | null {
  const words = argv.slice(1).filter((word) => !word.startsWith("-"));
  const word = words.slice(app.isPackaged ? 0 : 1).find((each) => existsSync(resolve(folder, each)));
  return word ? resolve(folder, word) : null;
}

function start(): void {
  // gdal-async cannot load in Electron, so the engine has a Node of its own: the set-up's, or the installer's.
  const shippedNode = join(process.resourcesPath, process.platform === "win32" ? "node.exe" : "node");
  const node = app.isPackaged ? shippedNode : (process.env.ORTHOCOVER_NODE ?? "node");
  const engine = new Engine(node, join(app.getAppPath(), "dist", "cli", "orthocover.js"));

  let firstPath = pathAmong(process.argv, process.cwd());
  // macOS names the file that was double-clicked before the app is ready.
  let open = (path: string | null): void => void (firstPath = path ?? firstPath);
  app.on("open-file", (event, path) => {
    event.preventDefault();
    open(path);
  });
  app.on("second-instance", (_event, argv, folder) => open(pathAmong(argv, folder)));
  app.on("window-all-closed", () => app.quit());
  app.on("will-quit", () => engine.stop());
  void app.whenReady().then(() => {
    open = openWindow(engine, firstPath);
    engine.start();
  });
}

app.enableSandbox();
if (app.requestSingleInstanceLock()) start();
else app.quit();
