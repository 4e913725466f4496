import { join } from "node:path";
import { PNG } from "pngjs";
import { describe, expect, test } from "vitest";
import { appInBrowser, click, mapsDrawn, noBrowser } from "../support/browser.ts";
import { scratchFolders } from "../support/files.ts";
import { LEAF, SOIL, writeFlight } from "../support/trial.ts";

const scratch = scratchFolders();

describe.skipIf(noBrowser)("the map", () => {
  const openApp = appInBrowser();

  test("keeps the view for another date of the field, and goes to a flight of another", async () => {
    const folder = scratch();
    const { page, engine } = await openApp(writeFlight(join(folder, "may.tif")));
    const project = new URL(engine.url).searchParams.get("project");
    await engine.run("project.add-flight", { project, image: writeFlight(join(folder, "june.tif")) });
    const transform = [700_000, 1, 0, 5_000_000, 0, -1];
    await engine.run("project.add-flight", { project, image: writeFlight(join(folder, "farm.tif"), { transform }) });
    await click(page, "1:1");
    const scaleOf = async (name) => {
      await page
        .getByRole("button", { name: new RegExp(`^${name}`) })
        .last()
        .click();
      await mapsDrawn(page);
      return page.locator(".scale-bar").textContent();
    };
    expect(await scaleOf("june")).toBe("1 m");
    expect(await scaleOf("farm")).toBe("50 m");
  });

  test.each([
    [0.001, "1 cm"],
    [0.1, "1 m"],
  ])("shows each pixel of a flight at %d m", async (gsdM, scaleLabel) => {
    const transform = [500_000, gsdM, 0, 6_600_000, 0, -gsdM];
    const chequers = (x, y) => (x + y) % 2;
    const { page } = await openApp(writeFlight(join(scratch(), "fine.tif"), { transform, leafAt: chequers }));
    for (const button of ["1:1", "Zoom in", "Zoom in", "Zoom in"]) await click(page, button);
    await mapsDrawn(page);

    // At 8:1, a line of 320 screen pixels crosses 40 of the flight's.
    const { x, y } = await page.locator(".map").boundingBox();
    const { data } = PNG.sync.read(await page.screenshot({ clip: { x: x + 100, y: y + 200, width: 320, height: 4 } }));
    const lines = [0, 3].map((row) => Array.from({ length: 320 }, (_, column) => data[4 * (row * 320 + column)]));
    const isPure = (red) => Math.min(Math.abs(red - LEAF[0]), Math.abs(red - SOIL[0])) < 8;
    const [reds] = lines.sort((a, b) => b.filter(isPure).length - a.filter(isPure).length);
    expect(reds.filter(isPure).length).toBeGreaterThan(0.7 * 320);
    const isLeaf = reds.map((red) => red < (LEAF[0] + SOIL[0]) / 2);
    expect([39, 40]).toContain(isLeaf.filter((leaf, column) => column > 0 && leaf !== isLeaf[column - 1]).length);

    const scaleBar = page.locator(".scale-bar");
    expect(await scaleBar.textContent()).toBe(scaleLabel);
    expect((await scaleBar.boundingBox()).width).toBeCloseTo(80, 0);
  });
});
