import { createHash, hash } from "node:crypto";
import { statSync } from "node:fs";
import { open } from "node:fs/promises";

/** A file up to this size is hashed whole. Of a larger one, this much is hashed, in pieces spread from end to end. */
const HASHED_BYTES = 64 * 2 ** 20;
const PIECES = 256;

export function versionOf(...values: unknown[]): string {
  return hash("sha256", JSON.stringify(values)).slice(0, 16);
}

/** Changes when any of the files is written, made or removed. */
export function stampOf(paths: string[]): string {
  const stats = paths.map((path) => statSync(path, { throwIfNoEntry: false }));
  return versionOf(stats.map((each) => each && [each.size, each.mtimeMs]));
}

export async function contentOf(paths: string[]): Promise<string> {
  const digest = createHash("sha256");
  const piece = Buffer.alloc(Math.ceil(HASHED_BYTES / PIECES / paths.length));
  for (const path of paths) {
    await using file = await open(path);
    const { size } = await file.stat();
    digest.update(`${size}:`);
    const stride = Math.max(piece.length, Math.floor((size - piece.length) / (PIECES - 1)));
    for (let position = 0; position < size; position += stride) {
      const { bytesRead } = await file.read(piece, 0, piece.length, position);
      digest.update(piece.subarray(0, bytesRead));
    }
  }
  return digest.digest("hex").slice(0, 16);
}
