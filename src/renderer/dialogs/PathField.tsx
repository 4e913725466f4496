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
}

/** A path to type, or to browse for. */
export function PathField({ label, value, onChange, pick, required }: PathFieldProps): ReactNode {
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
      <Button onClick={() => attempt(async () => onChange((await pickPath(pick)) ?? value))}>Browse…</Button>
    </div>
  );
}
