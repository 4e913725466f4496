import { type ReactNode, useReducer } from "react";
import { flushSync } from "react-dom";
import { mapFromPixel, type Point } from "../../shared/frame.ts";
import type { Shape } from "../../shared/teaching.ts";
import { useMap, useMapEvent } from "../map/context.ts";

/** Draws its children, which are in the flight's pixels, over the map. */
export function Sketch({ opacity, children }: { opacity?: number; children: ReactNode }): ReactNode {
  const { map, flight } = useMap();
  const [, redraw] = useReducer((count: number) => count + 1, 0);
  useMapEvent("move", () => queueMicrotask(() => flushSync(redraw)));
  const [origin, across, down] = (
    [
      [0, 0],
      [1, 0],
      [0, 1],
    ] as Point[]
  ).map((pixel) => map.project(mapFromPixel(flight.placement, pixel)));
  const matrix = [across.sub(origin), down.sub(origin), origin].flatMap(({ x, y }) => [x, y]);
  return (
    <svg className="sketch" aria-hidden style={{ opacity }}>
      <g transform={`matrix(${matrix.join()})`}>{children}</g>
    </svg>
  );
}

export function ShapeMark({ shape, colour }: { shape: Shape; colour: string | null }): ReactNode {
  const paint = colour ?? "var(--map)";
  if (shape.kind === "box")
    return <rect className="frame" x={shape.x} y={shape.y} width={shape.width} height={shape.height} />;
  if (shape.kind === "polygon")
    return <path d={shape.rings.map((ring) => `M${ring.join(" ")}Z`).join("")} fill={paint} fillRule="evenodd" />;
  const { points, radius } = shape;
  return <path className="stroke" d={`M${[points[0], ...points].join(" ")}`} stroke={paint} strokeWidth={2 * radius} />;
}
