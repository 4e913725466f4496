import { ChevronsLeftRight } from "lucide-react";
import { Slider } from "radix-ui";
import { type CSSProperties, type ReactNode, useState } from "react";
import { useSession } from "../app/session.ts";
import { MapView } from "../map/MapView.tsx";
import { PreviewHint } from "../map/PreviewHint.tsx";
import { RasterLayer } from "../map/RasterLayer.tsx";
import { modelTitle } from "../models/names.ts";
import { PlotLayer } from "../plots/PlotLayer.tsx";
import { usePlotShapes } from "../plots/shapes.ts";
import { errorLayer, maskLayer, useErrorMap } from "./layers.ts";
import { letterOf, ModelTag } from "./ModelTag.tsx";
import { useCompare } from "./state.ts";
import type { Subject } from "./subject.ts";

export function CompareMaps({ subject }: { subject: Subject }): ReactNode {
  const { flight, models } = subject;
  const swipe = useCompare((state) => state.swipe) && models.length === 2;
  const opacity = useSession((session) => session.maskOpacity);
  const [splitPct, setSplitPct] = useState(50);
  const { shapes } = usePlotShapes();
  const map = useErrorMap(subject);
  return (
    <div
      className={`compare-maps ${swipe ? "swipe" : `of-${models.length}`}`}
      style={{ "--split": `${splitPct}%` } as CSSProperties}
    >
      {models.map((model, index) => {
        const layer = map ? errorLayer(subject, map, model) : maskLayer(subject, model);
        return (
          <MapView key={index} flight={flight} label={`Map ${letterOf(index)}`} controls={index === models.length - 1}>
            {!flight.missing && <RasterLayer layer={layer} opacity={opacity} />}
            {layer.kind !== "result" && <PreviewHint quiet />}
            {shapes && <PlotLayer shapes={shapes} />}
            <div className="map-card padded top-left map-title">
              <ModelTag index={index} /> <strong className="clip">{modelTitle(model)}</strong>
            </div>
          </MapView>
        );
      })}
      {swipe && (
        <Slider.Root
          className="swipe-track"
          step={0.5}
          value={[splitPct]}
          onValueChange={([value]) => setSplitPct(value)}
        >
          <Slider.Thumb className="swipe-handle" aria-label="Swipe">
            <ChevronsLeftRight />
          </Slider.Thumb>
        </Slider.Root>
      )}
    </div>
  );
}
