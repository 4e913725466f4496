import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { loadPretrained } from "../../../src/engine/training/pretrained.ts";
import { initialWeights, outlineOf } from "../../../src/networks/network.ts";
import { elementCount } from "../../../src/networks/shape.ts";
import { scratchFolders } from "../../support/files.ts";
import { expectRefusal } from "../../support/refusal.ts";

const scratch = scratchFolders();
afterEach(() => vi.unstubAllEnvs());

const design = { architecture: "resnet", size: "tiny", classCount: 2, tilePx: 64 };
const encoder = outlineOf(design).parameters.filter(({ name }) => name.startsWith("encoder."));
/** 1.5, little-endian. */
const ENCODED = { F32: [0, 0, 0xc0, 0x3f], F16: [0, 0x3e], BF16: [0xc0, 0x3f] };

function safetensors(dtype = "F32", parameters = encoder) {
  const header = { __metadata__: { format: "pt" } };
  let end = 0;
  for (const { name, shape } of parameters) {
    const length = shape.reduce((a, b) => a * b, ENCODED[dtype].length);
    header[name.replace("encoder.", "")] = { dtype, shape, data_offsets: [end, (end += length)] };
  }
  const text = Buffer.from(JSON.stringify(header));
  return Buffer.concat([
    Buffer.from(BigUint64Array.of(BigInt(text.length)).buffer),
    text,
    Buffer.alloc(end, Buffer.from(ENCODED[dtype])),
  ]);
}

function saved(bytes) {
  const path = join(scratch(), "weights.safetensors");
  writeFileSync(path, bytes);
  return path;
}

/** The names of the parameters that took the file's values. */
async function load(name) {
  const weights = initialWeights(design, 0);
  await loadPretrained(name, design, weights, new AbortController().signal);
  return [...weights].filter(([, values]) => values.every((value) => value === 1.5)).map(([key]) => key);
}

test.each(Object.keys(ENCODED))("%s weights fill the encoder and nothing else", async (dtype) => {
  expect(await load(saved(safetensors(dtype)))).toEqual(encoder.map(({ name }) => name));
});

test("ResNet-18's weights fit ResNet-34, whose further blocks then change nothing", async () => {
  const deep = { ...design, size: "published" };
  const { parameters } = outlineOf(deep);
  const shallow = parameters.filter(({ name }) => /^encoder\.(conv1|bn1|layer\d\.[01]\.)/.test(name));
  const weights = new Map(parameters.map(({ name, shape }) => [name, new Float32Array(elementCount(shape)).fill(1)]));
  await loadPretrained(saved(safetensors("BF16", shallow)), deep, weights, new AbortController().signal);
  const gains = [0, 1, 2].map((block) => weights.get(`encoder.layer1.${block}.bn2.weight`)[0]);
  expect(gains).toEqual([1.5, 1.5, 0]);
});

test("a file that is cut short, or is of another network, is refused", async () => {
  const [short, other] = [saved(safetensors().subarray(0, -9)), saved(safetensors("F32", encoder.slice(1)))];
  await expectRefusal(load(short), short, /cut short/);
  await expectRefusal(load(other), other, /conv1.weight is missing/);
});

test("a name is downloaded once", async () => {
  const asked = [];
  await using server = createServer((request, response) => {
    asked.push(request.url);
    response.writeHead(request.url.includes("resnet") ? 200 : 404, { connection: "close" }).end(safetensors());
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  vi.stubEnv("HF_ENDPOINT", `http://127.0.0.1:${server.address().port}`);
  vi.stubEnv("ORTHOCOVER_HOME", scratch());
  for (let time = 0; time < 2; time++) expect(await load("timm/resnet")).toHaveLength(encoder.length);
  expect(asked).toEqual(["/timm/resnet/resolve/main/model.safetensors"]);
  await expectRefusal(load("timm/absent"), "absent", /HTTP 404/);
});
