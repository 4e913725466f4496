import type { Progress } from "../../shared/commands/declare.ts";
import type { CommandInput, CommandName, CommandOutput } from "../../shared/commands/index.ts";

export interface Context {
  progress: (progress: Progress) => void;
  /** Something the user should know that does not stop the work. */
  warn: (message: string) => void;
  /** Aborted by Ctrl+C or Stop. Work ends soon after, and leaves nothing half written. */
  signal: AbortSignal;
}

export interface Handler<Name extends CommandName> {
  run: (input: CommandInput<Name>, context: Context) => Promise<CommandOutput<Name>>;
  /** The result for a person at a terminal. Without it, the result is printed as JSON. */
  text?: (output: CommandOutput<Name>) => string;
}

export type Handlers<Name extends CommandName> = { [Each in Name]: Handler<Each> };
