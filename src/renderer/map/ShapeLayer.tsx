import type { GeoJSON } from "geojson";
import type {
  CircleLayerSpecification,
  DistributiveOmit,
  FillLayerSpecification,
  GeoJSONSource,
  LineLayerSpecification,
  MapGeoJSONFeature,
  SymbolLayerSpecification,
} from "maplibre-gl";
import { useEffect, useId, useRef } from "react";
import { MAX_TILE_ZOOM } from "../../shared/frame.ts";
import { type Slot, useMap, useMapEvent } from "./context.ts";

export type ShapeStyle = DistributiveOmit<
  FillLayerSpecification | LineLayerSpecification | CircleLayerSpecification | SymbolLayerSpecification,
  "id" | "source"
>;

interface ShapeLayerProps {
  /** In the map's coordinates. It is sent again whenever it is another object. */
  data: GeoJSON;
  /** From bottom to top. */
  styles: ShapeStyle[];
  slot?: Slot;
  /** The feature-state `value` of the features whose ids are 0, 1, 2… A change does not send the shapes again. */
  values?: (number | null)[];
  /** Gets the feature that the first style draws under the pointer, if any. */
  onClick?: (feature: MapGeoJSONFeature | undefined) => void;
}

export function ShapeLayer({ data, styles, slot = "drawing", values, onClick }: ShapeLayerProps): null {
  const { map } = useMap();
  const id = useId();
  const stylesJson = JSON.stringify(styles);
  const generation = useRef(0);

  useEffect(() => {
    const empty: GeoJSON = { type: "FeatureCollection", features: [] };
    map.addSource(id, { type: "geojson", data: empty, maxzoom: MAX_TILE_ZOOM, tolerance: 0.1 });
  }, [map, id]);
  useEffect(() => void map.getSource<GeoJSONSource>(id)?.setData(data), [map, id, data]);
  useEffect(() => {
    values?.forEach((value, feature) => map.setFeatureState({ source: id, id: feature }, { value }));
  }, [map, id, values]);
  useEffect(() => {
    // Under an old id, MapLibre would draw a new style from tiles built for the old one, and throw.
    const prefix = `${id}${++generation.current}-`;
    const layers = (JSON.parse(stylesJson) as ShapeStyle[]).map((style, n) => ({
      ...style,
      id: prefix + n,
      source: id,
    }));
    for (const layer of layers) map.addLayer(layer, slot);
    return () => layers.forEach((layer) => map.removeLayer(layer.id));
  }, [map, id, stylesJson, slot]);
  // React tidies up in the order of the effects, and a source can only go once its layers have.
  useEffect(() => () => void map.removeSource(id), [map, id]);

  useMapEvent("click", ({ point }) =>
    onClick?.(map.queryRenderedFeatures(point, { layers: [`${id}${generation.current}-0`] })[0]),
  );
  return null;
}
