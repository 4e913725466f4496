import { basename } from "node:path";
import { expect } from "vitest";
import { InputError } from "../../src/shared/errors.ts";

/** Expects the error that ends a command with exit 2, naming the file and the cause. Gives that error. */
export async function expectRefusal(work, path, cause) {
  const error = await work.then(
    () => "no error",
    (reason) => reason,
  );
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toContain(basename(path));
  expect(error.message).toMatch(cause);
  return error;
}
