import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cliPath, home } from "../support/cli.ts";
import { scratchFolders } from "../support/files.ts";
import { COLOURS, coverIn, writeField } from "../support/rasters.ts";

const scratch = scratchFolders();
const cover = coverIn(scratch);
const speckled = (_, x, y) => COLOURS[Number(((x * x + 3 * y * y + x * y) % 101) % 23 === 0)];
const flight = writeField(join(scratch(), "field.tif"), { pixel: speckled });

test.skipIf(process.platform === "win32").each([
  ["field_classes.tif", false],
  ["field_cover.shp", true],
])(
  "a disk that will not take the last bytes of %s ends the run, and the earlier result stays",
  async (name, polygons) => {
    const { out } = await cover(flight, { model: "canopeo", polygons });
    const contents = () =>
      readdirSync(out)
        .filter((file) => !file.startsWith("."))
        .map((file) => [file, readFileSync(join(out, file), "base64")]);
    const before = contents();
    const blocks = Math.floor((statSync(join(out, name)).size - 1) / 512);
    const args = [
      cliPath,
      "cover",
      flight,
      "--model",
      "canopeo",
      "--device",
      "cpu",
      "--out",
      out,
      "--overwrite",
      ...(polygons ? [] : ["--no-polygons"]),
    ];
    const { status, stderr } = spawnSync(
      "sh",
      ["-c", `ulimit -f ${blocks}; exec "$@"`, "sh", process.execPath, ...args],
      {
        encoding: "utf8",
        env: { ...process.env, ORTHOCOVER_HOME: home },
      },
    );
    expect([status, stderr]).toEqual([2, expect.stringMatching(/too large for this disk/)]);
    expect(contents()).toEqual(before);
  },
);
