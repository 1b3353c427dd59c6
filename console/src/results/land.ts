// Country outlines at 1:110m from Natural Earth, which is in the public domain, by way of world-atlas.
import { feature } from "topojson-client";
import atlas from "world-atlas/countries-110m.json";

type Topology = Parameters<typeof feature>[0];
type Ring = readonly (readonly number[])[];

/** Mercator's, scaled so that x is the longitude and y grows southwards. */
export function project(latitude: number, longitude: number): [x: number, y: number] {
  const radians = (Math.max(-85, Math.min(85, latitude)) * Math.PI) / 180;
  return [longitude, (-Math.asinh(Math.tan(radians)) * 180) / Math.PI];
}

/** A ring that crosses the antimeridian carries on past it. */
function pathOf(ring: Ring): string {
  let last = ring[0][0];
  const points = ring.map(([longitude, latitude]) => {
    last = longitude + 360 * Math.round((last - longitude) / 360);
    return project(latitude, last).map((value) => value.toFixed(2));
  });
  return `M${points.join("L")}Z`;
}

const topology = atlas as unknown as Topology;
const { features } = feature(topology, topology.objects.countries) as GeoJSON.FeatureCollection<
  GeoJSON.Polygon | GeoJSON.MultiPolygon
>;

/** An SVG path. */
export const LAND = features
  .flatMap(({ geometry }) =>
    geometry.type === "Polygon" ? geometry.coordinates : geometry.coordinates.flat(),
  )
  .map(pathOf)
  .join("");
