import type { RasterTileSource } from "maplibre-gl";
import { useEffect, useEffectEvent, useId } from "react";
import { mapBounds, maxTileZoom, TILE_SIZE_PX } from "../../shared/frame.ts";
import type { LayerRequest } from "../../shared/tiles.ts";
import { type Slot, useMap, useMapEvent } from "./context.ts";
import { queuedTileUrl } from "./tiles.ts";

interface RasterLayerProps {
  layer: LayerRequest;
  opacity?: number;
  slot?: Slot;
  /** Called at each frame that shows this version whole. */
  onDrawn?: () => void;
}

/** Tiles from the engine. A new `version` replaces them without a blink; any other change starts afresh. */
export function RasterLayer({ layer, opacity = 1, slot = "mask", onDrawn }: RasterLayerProps): null {
  const { map, flight } = useMap();
  const id = useId();
  const url = queuedTileUrl(layer);
  const identity = JSON.stringify([{ ...layer, version: null }, flight.placement, slot]);

  const add = useEffectEvent(() => {
    map.addSource(id, {
      type: "raster",
      tiles: [url],
      // On a dense screen, tiles of the next zoom give each of its pixels one of their own.
      tileSize: devicePixelRatio > 1.4 ? TILE_SIZE_PX / 2 : TILE_SIZE_PX,
      bounds: mapBounds(flight.placement),
      maxzoom: maxTileZoom(flight.placement),
    });
    const resampling = layer.kind === "orthophoto" ? "linear" : "nearest";
    const paint = { "raster-opacity": opacity, "raster-fade-duration": 0, "raster-resampling": resampling } as const;
    map.addLayer({ id, type: "raster", source: id, paint }, slot);
  });
  useEffect(() => {
    add();
    return () => void map.removeLayer(id).removeSource(id);
  }, [map, id, identity]);

  // Versions may come faster than tiles do, so each waits until the last has been drawn.
  const catchUp = (): void => {
    const source = map.getSource<RasterTileSource>(id);
    if (!source || !map.isSourceLoaded(id)) return;
    if (source.serialize().tiles?.[0] === url) onDrawn?.();
    else source.setTiles([url]);
  };
  useEffect(catchUp);
  useMapEvent("render", catchUp);

  useEffect(() => void map.setPaintProperty(id, "raster-opacity", opacity), [map, id, opacity]);
  return null;
}
