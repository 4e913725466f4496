import { type ReactNode, useRef, useState } from "react";
import { Field } from "../widgets/fields.tsx";

interface LiveNumberProps {
  label: string;
  value: number | undefined;
  onChange: (value: number | undefined) => void;
  /** What an empty field means. Without it, the field cannot be left empty. */
  placeholder?: string;
  min?: number;
  whole?: boolean;
}

const TYPING_PAUSE_MS = 350;

/** Reports a valid number at each pause in the typing, so that the map follows it. */
export function LiveNumber({ label, value, onChange, placeholder, min, whole = false }: LiveNumberProps): ReactNode {
  const [typed, setTyped] = useState<string | null>(null);
  const pause = useRef<ReturnType<typeof setTimeout>>(undefined);
  const report = (input: HTMLInputElement): void => {
    if (pause.current === undefined) return;
    clearTimeout(pause.current);
    pause.current = undefined;
    // Steps are for the arrows: any length is valid.
    const { badInput, rangeUnderflow, valueMissing, stepMismatch } = input.validity;
    if (badInput || rangeUnderflow || valueMissing || (whole && stepMismatch)) return;
    onChange(input.value === "" ? undefined : input.valueAsNumber);
  };
  return (
    <Field label={label} inline>
      <input
        type="number"
        required={placeholder === undefined}
        step={whole ? 1 : 0.05}
        {...{ min, placeholder }}
        value={typed ?? (value === undefined ? "" : Number(value.toFixed(3)))}
        onChange={({ target }) => {
          setTyped(target.value);
          clearTimeout(pause.current);
          pause.current = setTimeout(() => report(target), TYPING_PAUSE_MS);
        }}
        onKeyDown={({ key, currentTarget }) => key === "Enter" && report(currentTarget)}
        onBlur={({ target }) => {
          report(target);
          setTyped(null);
        }}
      />
    </Field>
  );
}
