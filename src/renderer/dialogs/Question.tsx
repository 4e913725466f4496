import type { ReactNode } from "react";
import type { CommandName, CommandOutput, CommandRequest } from "../../shared/commands/index.ts";
import type { Question } from "../../shared/question.ts";
import { EngineError, run } from "../api/client.ts";
import { Field } from "../widgets/fields.tsx";
import { showDialog } from "./host.tsx";
import { Modal } from "./Modal.tsx";

interface Wording {
  title: string;
  label: string;
  /** Takes the place of the message's advice about a command-line flag. */
  advice?: string;
}

const crsWording = {
  title: "Which coordinate system?",
  label: "Coordinate system",
  advice: "Give its code, such as EPSG:32616.",
};
const wordings: Record<string, Wording> = {
  bands: {
    title: "Which bands are red, green and blue?",
    label: "Bands",
    advice: "Most multispectral cameras have red in band 3, green in 2 and blue in 1.",
  },
  layer: { title: "Which layer holds the plots?", label: "Layer", advice: "" },
  key: { title: "Which column names the plots?", label: "Column" },
  crs: crsWording,
  plotsCrs: crsWording,
};

function explanation(message: string, { option }: Question): string {
  const advice = wordings[option]?.advice;
  return advice === undefined ? message : message.replace(/\. [^.]* --\w.*$/s, `. ${advice}`);
}

function Choice({ label, choices }: { label: string; choices: [value: string, text: string][] }): ReactNode {
  return (
    <Field label={label}>
      <select name="answer" required defaultValue="">
        <option value="" disabled>
          Choose…
        </option>
        {choices.map(([value, text]) => (
          <option key={value} value={value}>
            {text}
          </option>
        ))}
      </select>
    </Field>
  );
}

function AnswerFields({ option, choices }: Question): ReactNode {
  const label = wordings[option]?.label ?? option;
  if (!choices?.length) {
    return (
      <Field label={label}>
        <input name="answer" required />
      </Field>
    );
  }
  if (option !== "bands") return <Choice label={label} choices={choices.map((choice) => [choice, choice])} />;
  return (
    <div className="columns">
      {["Red", "Green", "Blue"].map((colour) => (
        <Choice key={colour} label={colour} choices={choices.map((name, index) => [String(index + 1), name])} />
      ))}
    </div>
  );
}

/** Runs a command, and if a file leaves something open, asks the user and runs it again. Null if they back out. */
export async function runAsking<Name extends CommandName>(
  name: Name,
  input: CommandRequest<Name>,
): Promise<CommandOutput<Name> | null> {
  try {
    return await run(name, input);
  } catch (error) {
    if (!(error instanceof EngineError && error.failure.question)) throw error;
    const { question } = error.failure;
    // A wrong answer is shown in the dialog that asked, rather than asked about in another.
    if (question.option in input) throw error;
    return showDialog<CommandOutput<Name>>((close) => (
      <Modal
        title={wordings[question.option]?.title ?? "One more thing"}
        submitLabel="Continue"
        onSubmit={async (form) => {
          const answer = (form.getAll("answer") as string[]).join(",");
          close(await runAsking(name, { ...input, [question.option]: answer }));
        }}
        onCancel={() => close(null)}
      >
        <p className="muted">{explanation(error.message, question)}</p>
        <AnswerFields {...question} />
      </Modal>
    ));
  }
}
