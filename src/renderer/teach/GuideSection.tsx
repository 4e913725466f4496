import type { ReactNode } from "react";
import { useProject } from "../app/session.ts";
import { ModelPicker } from "../models/ModelPicker.tsx";
import { LAB_THRESHOLD, splitModelName } from "../models/names.ts";
import { Checkbox, Slider } from "../widgets/fields.tsx";
import { Section } from "../widgets/panels.tsx";
import { useTeach } from "./state.ts";

export function GuideSection(): ReactNode {
  const { guide, showMask } = useTeach();
  const { listed, setting } = splitModelName(guide, useProject().models);
  const choose = (name: string): void => useTeach.setState({ guide: name, showMask: true });
  return (
    <Section title="Mask to start from">
      <ModelPicker label="Mask to start from" value={guide} onChange={choose} />
      {listed?.name === "lab" && (
        <Slider
          label="Threshold"
          min={-30}
          max={10}
          step={0.5}
          format={String}
          value={Number(setting ?? LAB_THRESHOLD)}
          onChange={(value) => choose(`lab@${value}`)}
        />
      )}
      <Checkbox label="Show it" value={showMask} onChange={(value) => useTeach.setState({ showMask: value })} />
      <small className="muted">It finds the plants for your tools. Correct it, then accept an area of it.</small>
    </Section>
  );
}
