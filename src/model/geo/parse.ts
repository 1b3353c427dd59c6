import { parseDouble } from "../atomic/lexical.ts";
import { CoppiceError } from "../errors.ts";
import { quote } from "../types/describe.ts";
import { Box, Circle, ComplexPolygon, Point, Polygon, type Region } from "./regions.ts";

/** "37.5,-122.3" or "37.5 -122.3". Undefined if the text is not two numbers. */
export function parsePoint(text: string, longitudeFirst = false): Point | undefined {
  const numbers = parseNumbers(text);
  if (numbers?.length !== 2) return undefined;
  return longitudeFirst ? new Point(numbers[1], numbers[0]) : new Point(numbers[0], numbers[1]);
}

/** Reads what a region's `toString` writes, and the well-known text of a point or a polygon. */
export function parseRegion(text: string, type = "cts:region"): Region {
  const region = readRegion(text.trim());
  if (region !== undefined && (type === "cts:region" || type === region.type)) return region;
  throw new CoppiceError("XDMP-BADREGION", `${quote(text)} is not the text of a ${type}`);
}

function readRegion(text: string): Region | undefined {
  if (text.startsWith("[") && text.endsWith("]")) {
    const sides = parseNumbers(text.slice(1, -1));
    return sides?.length === 4 ? new Box(sides[0], sides[1], sides[2], sides[3]) : undefined;
  }
  if (text.startsWith("@")) {
    const numbers = parseNumbers(text.slice(1));
    return numbers?.length === 3 ? new Circle(numbers[0], new Point(numbers[1], numbers[2])) : undefined;
  }
  const wellKnown = /^(point|polygon)\s*\((.*)\)$/is.exec(text);
  if (wellKnown)
    return /point/i.test(wellKnown[1]) ? parsePoint(wellKnown[2], true) : readRings(wellKnown[2]);
  const points = parsePoints(text, false);
  return points && (points.length === 1 ? points[0] : new Polygon(points));
}

function readRings(text: string): Region | undefined {
  const rings = text
    .trim()
    .slice(1, -1)
    .split(/\)\s*,\s*\(/)
    .map((ring) => parsePoints(ring, true));
  if (!rings.every((ring) => ring !== undefined)) return undefined;
  const [outer, ...inner] = rings.map((ring) => new Polygon(ring));
  return inner.length === 0 ? outer : new ComplexPolygon(outer, inner);
}

function parsePoints(text: string, longitudeFirst: boolean): Point[] | undefined {
  const numbers = parseNumbers(text);
  if (numbers === undefined || numbers.length % 2 !== 0) return undefined;
  const first = Number(longitudeFirst);
  return Array.from(
    { length: numbers.length / 2 },
    (_, at) => new Point(numbers[2 * at + first], numbers[2 * at + 1 - first]),
  );
}

function parseNumbers(text: string): number[] | undefined {
  const numbers = text
    .trim()
    .split(/[\s,]+/)
    .map((part) => parseDouble(part) ?? NaN);
  return numbers.every(Number.isFinite) ? numbers : undefined;
}
