import { createRequire } from "node:module";
import type * as GeographicLib from "geographiclib-geodesic";
import { Point } from "./regions.ts";
import { type GeoSettings, normalPoint } from "./settings.ts";

export const RADIANS = Math.PI / 180;

/** The ellipsoid's least and greatest radius of curvature, in meters, with room for rounding. */
export const LEAST_RADIUS = 6_335_400;
const GREATEST_RADIUS = 6_399_650;

let library: typeof GeographicLib | undefined;

/** ETRS89's ellipsoid differs from this one by a tenth of a millimeter. */
function ellipsoid(): typeof GeographicLib.Geodesic.WGS84 {
  library ??= createRequire(import.meta.url)("geographiclib-geodesic") as typeof GeographicLib;
  return library.Geodesic.WGS84;
}

/** Along the shortest path over the surface, in the settings' units. */
export function distance(from: Point, to: Point, settings: GeoSettings): number {
  const [a, b] = [normalPoint(from, settings), normalPoint(to, settings)];
  if (settings.system === "raw") return Math.hypot(b.latitude - a.latitude, b.longitude - a.longitude);
  const { s12 = NaN } = ellipsoid().Inverse(a.latitude, a.longitude, b.latitude, b.longitude);
  return s12 / settings.metersPerUnit;
}

/** A number with the sign of the distance minus `radius`. A sphere settles all but the closest cases. */
export function compareDistance(center: Point, point: Point, radius: number, settings: GeoSettings): number {
  if (settings.system !== "raw") {
    const angle = centralAngle(normalPoint(center, settings), normalPoint(point, settings));
    const meters = radius * settings.metersPerUnit;
    if (angle * LEAST_RADIUS > meters + 1) return 1;
    if (angle * GREATEST_RADIUS < meters - 1) return -1;
  }
  return distance(center, point, settings) - radius;
}

/** The haversine formula. */
function centralAngle(a: Point, b: Point): number {
  const y = Math.sin(((b.latitude - a.latitude) * RADIANS) / 2);
  const x = Math.sin(((b.longitude - a.longitude) * RADIANS) / 2);
  const h = y * y + Math.cos(a.latitude * RADIANS) * Math.cos(b.latitude * RADIANS) * x * x;
  return 2 * Math.asin(Math.min(1, Math.sqrt(h)));
}

/** In radians clockwise from north, from -π to π. */
export function bearing(from: Point, to: Point, settings: GeoSettings): number {
  const [a, b] = [normalPoint(from, settings), normalPoint(to, settings)];
  if (settings.system === "raw") return Math.atan2(b.longitude - a.longitude, b.latitude - a.latitude);
  const { azi1 = NaN } = ellipsoid().Inverse(a.latitude, a.longitude, b.latitude, b.longitude);
  return azi1 * RADIANS;
}

export function destination(from: Point, radians: number, length: number, settings: GeoSettings): Point {
  const { latitude, longitude } = normalPoint(from, settings);
  if (settings.system === "raw") {
    return new Point(latitude + length * Math.cos(radians), longitude + length * Math.sin(radians));
  }
  const meters = length * settings.metersPerUnit;
  const { lat2 = NaN, lon2 = NaN } = ellipsoid().Direct(latitude, longitude, radians / RADIANS, meters);
  return normalPoint(new Point(lat2, lon2), settings);
}
