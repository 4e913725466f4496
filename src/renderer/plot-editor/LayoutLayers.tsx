import type { FeatureCollection } from "geojson";
import { type ReactNode, useMemo } from "react";
import { metresPerScreenPx } from "../../shared/frame.ts";
import { boxOf, meanPoint } from "../../shared/layout/plane.ts";
import type { LaidPlot } from "../../shared/layout/plots.ts";
import { useMap, useZoom } from "../map/context.ts";
import { ShapeLayer, type ShapeStyle } from "../map/ShapeLayer.tsx";
import { Areas, shade } from "./AreaLayer.tsx";
import { type MapPlane, planeOver, usePlane } from "./map-plane.ts";
import { chosenPlots } from "./selection.ts";
import { useEditor } from "./state.ts";

export const SELECTED_COLOUR = "#ffe14d";
/** More plots than this cannot be drawn anew at every move of the pointer, so only some of them follow it. */
const MAX_LIVE_PLOTS = 1200;
const LABEL_ROOM_PX = 18;

/** Thousands of tiny plots get a hairline and nothing else, which is a third of the drawing. */
function outlineStyles(colour: string, fillOpacity: number, isCrowded: boolean): ShapeStyle[] {
  const line: ShapeStyle = { type: "line", paint: { "line-color": colour, "line-width": isCrowded ? 0.5 : 1.25 } };
  if (isCrowded) return [line];
  return [
    ...(fillOpacity > 0
      ? [{ type: "fill" as const, paint: { "fill-color": colour, "fill-opacity": fillOpacity } }]
      : []),
    { type: "line", paint: { "line-color": "#000", "line-opacity": 0.35, "line-width": 2.25 } },
    line,
  ];
}

const labelStyle: ShapeStyle = {
  type: "symbol",
  layout: {
    "text-field": ["get", "id"],
    "text-font": ["Inter SemiBold", "Inter Variable"],
    "text-size": 12,
    "text-padding": 3,
  },
  paint: {
    "text-color": "#fff",
    "text-halo-color": "rgba(0,0,0,0.85)",
    "text-halo-width": 1.25,
    "text-halo-blur": 0.5,
  },
};

/** Whole rows and columns at even steps, so that what is left still shows the grid. */
function thinned(plots: LaidPlot[]): LaidPlot[] {
  if (plots.length <= MAX_LIVE_PLOTS) return plots;
  const step = Math.ceil((2 * plots.length) / MAX_LIVE_PLOTS);
  const lastOf = (line: "row" | "column"): number =>
    plots.reduce((most, { grid }) => Math.max(most, grid?.[line] ?? 0), 0);
  const [lastRow, lastColumn] = [lastOf("row"), lastOf("column")];
  const isShown = (line: number, last: number): boolean => line % step === 1 || line === last;
  return plots.filter(({ grid }, at) =>
    grid ? isShown(grid.row, lastRow) || isShown(grid.column, lastColumn) : at % step === 0,
  );
}

interface OutlinesProps {
  plots: LaidPlot[];
  plane: MapPlane;
  colour?: string;
  fill?: number;
  /** Whether they change at every move of the pointer. */
  live?: boolean;
}

export function Outlines({ plots, plane, colour = "#fff", fill = 0, live = false }: OutlinesProps): ReactNode {
  const zoom = useZoom();
  const { shapes, labels, sideM } = useMemo(() => {
    const drawn = (live ? thinned(plots) : plots).filter(({ outline }) => outline.length > 0);
    const features = drawn.map(({ id, outline }): FeatureCollection["features"][0] => ({
      type: "Feature",
      properties: { id },
      geometry: { type: "Point", coordinates: plane.toMap(meanPoint(outline[0][0].slice(1))) },
    }));
    return {
      shapes: plane.shapesOf(drawn.map(({ outline }) => outline)),
      labels: { type: "FeatureCollection" as const, features },
      sideM: drawn.length > 0 ? Math.min(...boxOf(drawn[0].outline).size) : 0,
    };
  }, [plots, plane, live]);
  const isCrowded = plots.length > MAX_LIVE_PLOTS && sideM / metresPerScreenPx(zoom) < LABEL_ROOM_PX;
  return (
    <>
      <ShapeLayer data={shapes} styles={outlineStyles(colour, fill, isCrowded)} />
      {!isCrowded && <ShapeLayer data={labels} styles={[labelStyle]} />}
    </>
  );
}

/** What is not selected is a layer of its own, so that a drag draws only what moves. */
export function LayoutLayers(): ReactNode {
  const { flight } = useMap();
  const { layout, plots, draft, selection, tool } = useEditor();
  const plane = usePlane(flight);
  const isShifting = tool === "shift";
  const chosen = useMemo(
    () => new Set(isShifting ? plots.keys() : chosenPlots(plots, selection)),
    [plots, selection, isShifting],
  );
  const resting = useMemo(() => plots.filter((_, at) => !chosen.has(at)), [plots, chosen]);
  const omitted = useMemo(() => {
    const ids = new Set(flight.omitted.map(({ plot }) => plot));
    return plane.shapesOf(plots.filter(({ id }) => ids.has(id)).map(({ outline }) => outline));
  }, [plots, plane, flight.omitted]);
  const shown = draft?.plots ?? plots;
  const moving = useMemo(() => shown.filter((_, at) => chosen.has(at)), [shown, chosen]);
  const draftShift = draft?.shifts[flight.id];
  const movingPlane = useMemo(() => (draftShift ? planeOver(flight, draftShift) : plane), [flight, draftShift, plane]);
  const { boundary, leaveOut } = draft?.layout ?? layout;
  const fill = selection?.kind === "plots" ? 0.18 : 0;
  return (
    <>
      <Areas boundary={boundary} leaveOut={leaveOut} plane={movingPlane} />
      <Outlines plots={resting} plane={plane} />
      <ShapeLayer slot="plots" data={omitted} styles={[shade]} />
      <Outlines plots={moving} plane={movingPlane} colour={SELECTED_COLOUR} fill={fill} live={draft !== null} />
    </>
  );
}
