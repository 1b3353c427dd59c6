import { CoppiceError } from "../errors.ts";
import { quote } from "../types/describe.ts";
import { Point } from "./regions.ts";

type Boundary = "south" | "west" | "north" | "east" | "circle" | "polygon";

/** How a geospatial operation reads coordinates and distances. */
export interface GeoSettings {
  /** "raw" is a flat plane. The others are the Earth's ellipsoid. */
  readonly system: "wgs84" | "etrs89" | "raw";
  readonly precision: "float" | "double";
  readonly metersPerUnit: number;
  readonly excluded: readonly Boundary[];
}

export const DEFAULT_SETTINGS: GeoSettings = {
  system: "wgs84",
  precision: "float",
  metersPerUnit: 1609.344,
  excluded: [],
};

const METERS = new Map([
  ["miles", DEFAULT_SETTINGS.metersPerUnit],
  ["km", 1000],
  ["meters", 1],
  ["feet", 0.3048],
]);

const BOUNDARIES = new Map<string, readonly Boundary[]>([
  ["boundaries-included", []],
  ["boundaries-excluded", ["south", "west", "north", "east", "circle", "polygon"]],
  ["boundaries-latitude-excluded", ["south", "north"]],
  ["boundaries-longitude-excluded", ["west", "east"]],
  ["boundaries-south-excluded", ["south"]],
  ["boundaries-west-excluded", ["west"]],
  ["boundaries-north-excluded", ["north"]],
  ["boundaries-east-excluded", ["east"]],
  ["boundaries-circle-excluded", ["circle"]],
]);

export function metersPer(unit: string): number {
  const meters = METERS.get(unit);
  if (meters !== undefined) return meters;
  throw new CoppiceError(
    "XDMP-OPTION",
    `The unit ${quote(unit)} is not one of ${[...METERS.keys()].join(", ")}`,
  );
}

/** Whether `geoSettings` takes this option. */
export function isGeoOption(option: string): boolean {
  return BOUNDARIES.has(option) || /^(coordinate-system|precision|units)=/.test(option);
}

/** Applies options such as "units=km" and "coordinate-system=wgs84/double". Any other option is an error. */
export function geoSettings(options: readonly string[] = [], base = DEFAULT_SETTINGS): GeoSettings {
  if (options.length === 0) return base;
  const isPrecision = (option: string): number => Number(option.startsWith("precision="));
  return options
    .toSorted((a, b) => isPrecision(a) - isPrecision(b))
    .reduce((settings, option) => ({ ...settings, ...settingOf(option, settings) }), base);
}

function settingOf(option: string, settings: GeoSettings): Partial<GeoSettings> {
  const boundaries = BOUNDARIES.get(option);
  if (boundaries) return { excluded: [...settings.excluded, ...boundaries] };
  const [name, value = ""] = option.split("=");
  if (name === "units") return { metersPerUnit: metersPer(value) };
  if (name === "coordinate-system") return coordinateSystem(value);
  if (name === "precision" && (value === "float" || value === "double")) return { precision: value };
  throw new CoppiceError("XDMP-OPTION", `${quote(option)} is not a supported geospatial option`);
}

/** The settings that a name such as "wgs84/double" stands for. */
export function coordinateSystem(name: string): Pick<GeoSettings, "system" | "precision"> {
  const system = (["wgs84", "etrs89", "raw"] as const).find(
    (known) => name.replace(/\/double$/, "") === known,
  );
  if (system === undefined) {
    throw new CoppiceError(
      "XDMP-OPTION",
      `The coordinate system ${quote(name)} is not wgs84, etrs89 or raw, with or without /double`,
    );
  }
  return { system, precision: name === system ? "float" : "double" };
}

export function coordinateSystemName({ system, precision }: GeoSettings): string {
  return precision === "double" ? `${system}/double` : system;
}

/** The latitude that operations and indexes work on: clipped to ±90, and rounded to the precision. */
export function normalLatitude(degrees: number, settings: GeoSettings): number {
  return rounded(settings.system === "raw" ? degrees : Math.max(-90, Math.min(90, degrees)), settings);
}

/** Wrapped into -180 to 180, both included, and rounded to the precision. */
export function normalLongitude(degrees: number, settings: GeoSettings): number {
  return rounded(settings.system === "raw" ? degrees : wrapped(degrees), settings);
}

export function wrapped(degrees: number): number {
  return Math.abs(degrees) <= 180 ? degrees : degrees - 360 * Math.round(degrees / 360);
}

function rounded(degrees: number, settings: GeoSettings): number {
  return settings.precision === "float" ? Math.fround(degrees) : degrees;
}

export function normalPoint({ latitude, longitude }: Point, settings: GeoSettings): Point {
  return new Point(normalLatitude(latitude, settings), normalLongitude(longitude, settings));
}
