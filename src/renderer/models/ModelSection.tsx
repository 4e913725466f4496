import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { pickAndAdd } from "../app/actions.ts";
import { useModel, useProject, useSession } from "../app/session.ts";
import { IconButton } from "../widgets/Button.tsx";
import { Checkbox, NumberField, Select, Slider } from "../widgets/fields.tsx";
import { Advanced, Section } from "../widgets/panels.tsx";
import { ModelPicker } from "./ModelPicker.tsx";
import { LAB_THRESHOLD, splitModelName } from "./names.ts";

export function ModelSection(): ReactNode {
  const { plots, models } = useProject();
  const model = useModel();
  const { onlyPlots, device } = useSession();
  const { listed = model, setting } = splitModelName(model.name, models);
  const choose = (modelName: string): void => useSession.setState({ modelName, mapMode: "mask" });
  const adjust = (value: number, usual: number): void =>
    choose(value === usual ? listed.name : `${listed.name}@${value}`);
  return (
    <Section
      title="Model"
      corner={<IconButton label="Add an ONNX model" icon={Plus} onClick={() => pickAndAdd("model")} />}
    >
      <ModelPicker label="Model" value={model.name} onChange={choose} />
      <small className="muted">{model.description}</small>
      {listed.name === "lab" && (
        <Slider
          label="Threshold"
          min={-30}
          max={10}
          step={0.5}
          format={String}
          value={Number(setting ?? LAB_THRESHOLD)}
          onChange={(value) => adjust(value, LAB_THRESHOLD)}
        />
      )}
      <Advanced>
        {listed.name.endsWith(".onnx") && (
          <NumberField
            label="Output, if it has several"
            min={1}
            step={1}
            value={Number(setting) || 1}
            onChange={(value) => adjust(value, 1)}
          />
        )}
        {plots && (
          <Checkbox
            label="Skip everything outside the plots"
            value={onlyPlots}
            onChange={(value) => useSession.setState({ onlyPlots: value })}
          />
        )}
        <Select
          label="Run on"
          inline
          value={device}
          options={[
            { value: "auto", label: "Fastest device" },
            { value: "cpu", label: "CPU" },
            { value: "gpu", label: "GPU" },
          ]}
          onChange={(value) => useSession.setState({ device: value })}
        />
      </Advanced>
    </Section>
  );
}
