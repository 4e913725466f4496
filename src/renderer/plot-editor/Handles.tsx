import { Move, RotateCw } from "lucide-react";
import { type ReactNode, useMemo, useReducer } from "react";
import { type Affine, applyAffine, invertAffine, metresPerScreenPx, type Point } from "../../shared/frame.ts";
import { turnAbout } from "../../shared/layout/edits.ts";
import { cross, dot, frameAt, minus, plus, translation, within } from "../../shared/layout/plane.ts";
import { useMap, useMapEvent } from "../map/context.ts";
import { drag, nudgeOf } from "./drag.ts";
import { usePlane } from "./map-plane.ts";
import { boxRound, changeSelected, cornersOf, moveCorner, type Selection } from "./selection.ts";
import { commit, type Edit, useEditor } from "./state.ts";

interface HandleProps {
  label: string;
  look: "corner" | "side" | "round";
  at: Point;
  editFor: (from: Point, to: Point) => Edit;
  children?: ReactNode;
}

const MIN_SIZE_M = 0.02;
/** An outline with more corners is moved as a whole. */
const MAX_CORNER_HANDLES = 200;
const SIDE_GAP_PX = 8;
const TURN_GAP_PX = 30;

/** It is dragged, or moved by the arrow keys. */
function Handle({ label, look, at, editFor, children }: HandleProps): ReactNode {
  const { map, flight } = useMap();
  const plane = usePlane(flight);
  const { x, y } = map.project(plane.toMap(at));
  return (
    <button
      type="button"
      className={`handle ${look}`}
      aria-label={label}
      title={label}
      style={{ left: x, top: y }}
      onPointerDown={({ nativeEvent }) => drag(nativeEvent, { map, plane }, editFor)}
      onKeyDown={(event) => {
        const nudge = nudgeOf(event);
        if (nudge) commit(editFor(at, plus(at, nudge)));
      }}
    >
      {children}
    </button>
  );
}

export function Handles({ selection }: { selection: Selection }): ReactNode {
  const { map } = useMap();
  const { layout, plots, draft } = useEditor();
  const [, redraw] = useReducer((count: number) => count + 1, 0);
  useMapEvent("move", redraw);
  const kept = useMemo(() => ({ layout, plots }), [layout, plots]);
  const shown = draft ?? kept;
  const box = useMemo(() => boxRound(shown, selection), [shown, selection]);
  if (!box) return null;

  const { centre, size } = box;
  const frame = frameAt(centre, box.angle);
  const pixelM = metresPerScreenPx(map.getZoom());
  const changed = (change: Affine): Edit => changeSelected(kept, selection, change);
  const turned = (from: Point, to: Point): Edit => {
    const [a, b] = [minus(from, centre), minus(to, centre)];
    return changed(turnAbout(centre, (Math.atan2(cross(b, a), dot(a, b)) * 180) / Math.PI));
  };
  const side = (axis: number, sign: number, name: string): ReactNode => {
    const stretched = (from: Point, to: Point): Edit => {
      const [start, end] = [from, to].map((point) => applyAffine(invertAffine(frame), point)[axis]);
      const scale = Math.max(MIN_SIZE_M, size[axis] + sign * (end - start)) / size[axis];
      const offset = (sign * size[axis] * (scale - 1)) / 2;
      return changed(within(frame, axis === 0 ? [offset, scale, 0, 0, 0, 1] : [0, 1, 0, offset, 0, scale]));
    };
    const reach = sign * (size[axis] / 2 + SIDE_GAP_PX * pixelM);
    const at = applyAffine(frame, axis === 0 ? [reach, 0] : [0, reach]);
    return <Handle label={name} look="side" at={at} editFor={stretched} />;
  };
  const corners = cornersOf(shown, selection);
  const isPlots = selection.kind === "plots";
  const upwards = Math.sin(box.angle) < 0 ? -1 : 1;
  return (
    <div className="handles">
      {isPlots ? (
        <>
          {side(0, 1, "Move one end")}
          {side(0, -1, "Move the other end")}
          {side(1, 1, "Move one side")}
          {side(1, -1, "Move the other side")}
        </>
      ) : (
        <Handle label="Move" look="round" at={centre} editFor={(from, to) => changed(translation(minus(to, from)))}>
          <Move />
        </Handle>
      )}
      <Handle
        label="Turn"
        look="round"
        at={applyAffine(frame, [upwards * (size[0] / 2 + TURN_GAP_PX * pixelM), 0])}
        editFor={turned}
      >
        <RotateCw />
      </Handle>
      {corners.length <= MAX_CORNER_HANDLES &&
        corners.map((corner, index) => (
          <Handle
            key={index}
            label={`Corner ${index + 1}`}
            look="corner"
            at={corner}
            editFor={(from, to) => moveCorner(kept, selection, corner, plus(corner, minus(to, from)))}
          >
            {selection.kind === "block" && index + 1}
          </Handle>
        ))}
    </div>
  );
}
