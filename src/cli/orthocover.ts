#!/usr/bin/env node
import { CommanderError } from "commander";
import { InputError } from "../shared/errors.ts";
import { buildProgram } from "./program.ts";

const BAD_INPUT = 2;

try {
  await buildProgram().parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : BAD_INPUT;
  } else if (error instanceof InputError) {
    console.error(`error: ${error.message}`);
    process.exitCode = BAD_INPUT;
  } else {
    console.error(error);
    process.exitCode = 1;
  }
}
