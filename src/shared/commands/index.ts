import type { z } from "zod";
import { benchmarkCommands } from "./benchmark.ts";
import { comparingCommands } from "./comparing.ts";
import { coverCommands } from "./cover.ts";
import { datasetCommands } from "./dataset.ts";
import { evaluationCommands } from "./evaluation.ts";
import { gridCommands } from "./grid.ts";
import { projectCommands } from "./project.ts";
import { reportCommands } from "./report.ts";
import { seasonCommands } from "./season.ts";
import { serveCommands } from "./serve.ts";
import { teachCommands } from "./teach.ts";
import { trainingCommands } from "./training.ts";

/** The command table. A name with a dot, such as `project.create`, is `orthocover project create`. */
export const commands = {
  ...coverCommands,
  ...evaluationCommands,
  ...trainingCommands,
  ...teachCommands,
  ...benchmarkCommands,
  ...datasetCommands,
  ...projectCommands,
  ...comparingCommands,
  ...gridCommands,
  ...seasonCommands,
  ...reportCommands,
  ...serveCommands,
};

export type CommandName = keyof typeof commands;
/** What a caller sends: defaults may be left out. */
export type CommandRequest<Name extends CommandName> = z.input<(typeof commands)[Name]["input"]>;
/** What a handler receives. */
export type CommandInput<Name extends CommandName> = z.output<(typeof commands)[Name]["input"]>;
export type CommandOutput<Name extends CommandName> = Required<(typeof commands)[Name]["output"]>["type"];
