import type { ReactNode } from "react";
import type { PickRequest } from "../../shared/desktop.ts";
import { attempt } from "../app/notices.ts";
import { pickPath } from "./FilePicker.tsx";
import { Button } from "../widgets/Button.tsx";
import { Field } from "../widgets/fields.tsx";

interface PathFieldProps {
  label: string;
  value: string;
  onChange: (path: string) => void;
  pick: PickRequest;
  required?: boolean;
  /** Makes the field's value from what was picked. */
  fromPicked?: (path: string) => string;
}

/** A path to type, or to browse for. */
export function PathField({ label, value, onChange, pick, required, fromPicked }: PathFieldProps): ReactNode {
  const browse = async (): Promise<void> => {
    const picked = await pickPath(pick);
    if (picked) onChange(fromPicked?.(picked) ?? picked);
  };
  return (
    <div className="row end">
      <div className="grow">
        <Field label={label}>
          <input
            required={required}
            spellCheck={false}
            value={value}
            onChange={(event) => onChange(event.target.value)}
          />
        </Field>
      </div>
      <Button onClick={() => attempt(browse)}>Browse…</Button>
    </div>
  );
}
