import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { pickAndAdd } from "../app/actions.ts";
import { useModel, useProject, useSession } from "../app/session.ts";
import { IconButton } from "../widgets/Button.tsx";
import { Checkbox, Select } from "../widgets/fields.tsx";
import { Advanced, Section } from "../widgets/panels.tsx";
import { ModelPicker } from "./ModelPicker.tsx";

export function ModelSection(): ReactNode {
  const { plots } = useProject();
  const model = useModel();
  const { onlyPlots, device } = useSession();
  return (
    <Section
      title="Model"
      corner={<IconButton label="Add an ONNX model" icon={Plus} onClick={() => pickAndAdd("model")} />}
    >
      <ModelPicker
        label="Model"
        value={model.name}
        onChange={(modelName) => useSession.setState({ modelName, mapMode: "mask" })}
      />
      <small className="muted">{model.description}</small>
      <Advanced>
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
