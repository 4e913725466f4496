import { expect } from "vitest";
import { click, mapsDrawn, nextFrames, pickFile } from "./browser.ts";

/** The outer corners of the potato trial's plots 1, 14, 140 and 127 in `Data_Total.shp`, in EPSG:32616. */
export const POTATO_CORNERS = [
  [296637.942, 4888016.347],
  [296650.805, 4888015.856],
  [296653.18, 4888076.634],
  [296640.317, 4888077.125],
];

async function coordinatesUnder(page, x, y) {
  await page.mouse.move(x, y);
  await nextFrames(page);
  const [, east, north] = /(-?[\d.]+), (-?[\d.]+)/.exec(await page.locator(".status-bar").textContent());
  return [Number(east), Number(north)];
}

/** Reads the status bar, as a user would. Gives the way from a north-up flight's coordinates to the screen. */
export async function screenPlaces(page) {
  const { x, y, width, height } = await page.locator(".map").boundingBox();
  const [left, top, right, bottom] = [x + 4, y + 4, x + width - 4, y + height - 4].map(Math.round);
  const [west, north] = await coordinatesUnder(page, left, top);
  const [east, south] = await coordinatesUnder(page, right, bottom);
  return ([easting, northing]) => [
    Math.round(left + ((easting - west) / (east - west)) * (right - left)),
    Math.round(top + ((north - northing) / (north - south)) * (bottom - top)),
  ];
}

/** Zooms in on a place, clicks it, and shows the whole flight again. */
async function clickClosely(page, place) {
  await page.mouse.move(...(await screenPlaces(page))(place));
  const scaleBar = () => page.locator(".scale-bar").evaluate((bar) => bar.outerHTML);
  const before = await scaleBar();
  await page.mouse.wheel(0, -800);
  await expect.poll(scaleBar, { timeout: 60_000 }).not.toBe(before);
  await mapsDrawn(page);
  await page.mouse.click(...(await screenPlaces(page))(place));
  await click(page, "Whole flight");
}

export async function setNumber(page, label, value) {
  const field = page.getByLabel(label, { exact: true });
  await field.fill(String(value));
  await field.press("Enter");
}

export const layoutSaved = (page, count) => page.getByText(`${count.toLocaleString("en")} plots · saved`).waitFor();

/** From the Cover tab of a project with no plots. It stays in the editor: "Done" leaves it. */
export async function drawGrid(page, { corners, rows, columns }) {
  await click(page, "Draw a grid");
  await setNumber(page, "Rows of plots", rows);
  await setNumber(page, "Plots in each row", columns);
  await mapsDrawn(page);
  for (const corner of corners) await clickClosely(page, corner);
  await layoutSaved(page, rows * columns);
}

/** From the Cover tab. Gives what the dialog said of the match. */
export async function joinFieldBook(page, fieldBook, fieldMap) {
  await click(page, "Field book…");
  await pickFile(page, fieldBook);
  if (fieldMap) {
    await click(page, "Use a field map…");
    await pickFile(page, fieldMap);
    await page.getByRole("columnheader", { name: "map_id" }).waitFor();
  }
  const match = await page.locator(".callout", { hasText: "found in the book" }).textContent();
  await click(page, "Join");
  await page.getByRole("dialog").waitFor({ state: "detached" });
  return match;
}
