import { type ReactNode, useState } from "react";
import type { FlightView } from "../../shared/project.ts";
import { type HeightUnit, heightUnits } from "../../shared/traits.ts";
import { showDialog } from "../dialogs/host.tsx";
import { Modal, textOf } from "../dialogs/Modal.tsx";
import { PathField } from "../dialogs/PathField.tsx";
import { Field } from "../widgets/fields.tsx";
import { chooseTraits } from "./choose.ts";

const raster = { pick: "file" as const, extensions: ["tif", "tiff", "vrt", "img"] };

const unitNames: Record<HeightUnit, string> = {
  m: "Metres",
  cm: "Centimetres",
  mm: "Millimetres",
  ft: "Feet",
  "us-ft": "US survey feet",
};

function HeightDialog({
  project,
  flight,
  close,
}: {
  project: string;
  flight: FlightView;
  close: () => void;
}): ReactNode {
  const chosen = flight.traits;
  const [surface, setSurface] = useState(chosen.surface ?? "");
  const [ground, setGround] = useState(chosen.ground ?? "");
  const submit = async (form: FormData): Promise<void> => {
    const offset = textOf(form, "offset");
    await chooseTraits({
      project,
      flight: flight.id,
      surface,
      ground,
      groundOffset: offset === "" ? undefined : Number(offset),
      heightUnit: heightUnits.find((unit) => unit === textOf(form, "unit")),
    });
    close();
  };
  return (
    <Modal title="Canopy height" submitLabel="Use these" onSubmit={submit} onCancel={close}>
      <p className="muted">
        Height is this flight’s surface model (DSM) less the ground. The ground is a terrain model (DTM), or the surface
        model of a flight over bare soil, and serves every date.
      </p>
      <PathField
        label={`Surface model of ${flight.name}`}
        value={surface}
        onChange={setSurface}
        pick={{ ...raster, title: "Choose the surface model" }}
      />
      <PathField label="Ground" value={ground} onChange={setGround} pick={{ ...raster, title: "Choose the ground" }} />
      <div className="columns">
        <Field label="Ground offset (m)" hint="Only if the two are not level.">
          <input name="offset" type="number" step="any" defaultValue={chosen.groundOffset} />
        </Field>
        <Field label="Unit of heights" hint="For files that name none.">
          <select name="unit" defaultValue={chosen.heightUnit ?? ""}>
            {!chosen.heightUnit && <option value="">Automatic</option>}
            {heightUnits.map((unit) => (
              <option key={unit} value={unit}>
                {unitNames[unit]}
              </option>
            ))}
          </select>
        </Field>
      </div>
    </Modal>
  );
}

export function showHeightDialog(project: string, flight: FlightView): void {
  void showDialog((close) => <HeightDialog project={project} flight={flight} close={() => close(null)} />);
}
