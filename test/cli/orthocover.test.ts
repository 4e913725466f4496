import { expect, test } from "vitest";
import { buildProgram } from "../../src/cli/program.ts";
import { version } from "../../src/engine/installation.ts";
import { commands } from "../../src/shared/commands/index.ts";
import { orthocover } from "../support/cli.ts";

function commandNamed(name) {
  return name.split(".").reduce((parent, word) => parent.commands.find((each) => each.name() === word), buildProgram());
}

/** What the command line would pass to a command. */
function requestFor(name, args) {
  const command = commandNamed(name).action(() => {});
  command.parse(args, { from: "user" });
  const { json: _, ...flags } = command.opts();
  const positionals = (commands[name].positionals ?? []).map((key, index) => [key, command.processedArgs[index]]);
  return { ...flags, ...Object.fromEntries(positionals) };
}

test.each(Object.keys(commands))("the example in the help of %s is a valid call", (name) => {
  const args = commands[name].example.match(/'[^']*'|"[^"]*"|\S+/g) ?? [];
  const request = requestFor(
    name,
    args.map((word) => word.replace(/^(['"])(.*)\1$/, "$2")),
  );
  expect(commands[name].input.safeParse(request).error).toBeUndefined();
});

test("flags become typed input", () => {
  const args = "a,b.tif c.tif --out d --inset 0.5 --only-plots --no-polygons --format gpkg,xlsx --format geojson";
  expect(requestFor("cover", args.split(" "))).toEqual({
    images: ["a,b.tif", "c.tif"],
    out: "d",
    inset: 0.5,
    onlyPlots: true,
    polygons: false,
    format: ["gpkg", "xlsx", "geojson"],
  });
});

test("--version and --help succeed", async () => {
  expect(await orthocover("--version")).toMatchObject({ code: 0, stdout: `${version}\n` });
  expect(await orthocover("cover", "--help")).toMatchObject({ code: 0, stdout: expect.stringContaining("Example:") });
});

test.each([
  ["cover a.tif --out b --plts c", "Did you mean --plots?"],
  ["covr", "Did you mean cover?"],
  ["cover a.tif", "--out: is required"],
  ["cover a.tif --out b --inset 0,5", "with a point for decimals"],
  ["cover a.tif --out b --device tpu", "--device:"],
])("orthocover %s is the user's mistake", async (line, message) => {
  const { code, stdout, stderr } = await orthocover(...line.split(" "));
  expect({ code, stdout }).toEqual({ code: 2, stdout: "" });
  expect(stderr).toContain(message);
  expect(stderr).not.toMatch(/\n\s+at /);
});
