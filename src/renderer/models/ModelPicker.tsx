import type { ReactNode } from "react";
import type { ModelInfo } from "../../shared/model.ts";
import { useProject } from "../app/session.ts";
import { fileName } from "../format.ts";

const groups: [ModelInfo["kind"], string][] = [
  ["network", "Neural networks"],
  ["rule", "Colour rules"],
];

export function modelTitle(name: string): string {
  return fileName(name).replace(/\.onnx$/i, "");
}

export function ModelPicker(props: { label: string; value: string; onChange: (name: string) => void }): ReactNode {
  const { models } = useProject();
  return (
    <select aria-label={props.label} value={props.value} onChange={(event) => props.onChange(event.target.value)}>
      {groups.map(([kind, title]) => (
        <optgroup key={kind} label={title}>
          {models
            .filter((model) => model.kind === kind)
            .map(({ name }) => (
              <option key={name} value={name}>
                {modelTitle(name)}
              </option>
            ))}
        </optgroup>
      ))}
    </select>
  );
}
