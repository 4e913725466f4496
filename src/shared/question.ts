import { InputError } from "./errors.ts";

export interface Question {
  /** The input key that answers it, such as `bands`, `layer` or `plotsCrs`. */
  option: string;
  /** The layers or bands to choose from, in the file's order. */
  choices?: string[];
}

/** A file that can be read once the user says more. The window asks, and sends the command again with the answer. */
export class NeedsAnswer extends InputError {
  readonly question: Question;

  constructor(message: string, question: Question) {
    super(message);
    this.question = question;
  }
}
