import type { Atomic } from "../../model/item.ts";
import { parseRegion } from "../../model/geo/parse.ts";
import {
  Box,
  Circle,
  ComplexPolygon,
  coordinateValue,
  Point,
  Polygon,
  type Region,
  wellKnownRing,
} from "../../model/geo/regions.ts";
import { CoppiceError } from "../../model/errors.ts";
import { type Builtin, builtin } from "../../xquery/builtin.ts";

function fromText(type: string, example: string): Builtin {
  return builtin({
    signature: `cts:${type}($text as xs:anyAtomicType?) as cts:${type}?`,
    effects: [],
    doc: `Reads a ${type} from text such as "${example}".`,
    run: (_, text: Atomic | undefined) =>
      text === undefined ? undefined : parseRegion(String(text), `cts:${type}`),
  });
}

function coordinate<Field extends string>(type: string, field: Field): Builtin {
  return builtin({
    signature: `cts:${type}-${field}($${type} as cts:${type}) as xs:numeric`,
    effects: [],
    doc: `Returns the ${field} of a ${type}.`,
    run: (_, region: Record<Field, number>) => coordinateValue(region[field]),
  });
}

function polygonOf(vertices: readonly Atomic[]): Region {
  return vertices.every((vertex) => vertex instanceof Point)
    ? new Polygon(vertices)
    : parseRegion(vertices.join(" "), "cts:polygon");
}

function wellKnownText(region: Region): string {
  if (region instanceof Point) return `POINT${wellKnownRing([region])}`;
  if (region instanceof Polygon) return new ComplexPolygon(region, []).toString();
  if (region instanceof ComplexPolygon) return region.toString();
  throw new CoppiceError("XDMP-ARG", `A ${region.type} has no well-known text`);
}

export const regionFunctions: readonly Builtin[] = [
  builtin({
    signature: "cts:point($latitude as xs:double, $longitude as xs:double) as cts:point",
    effects: [],
    doc: "Makes a point, latitude first.",
    run: (_, latitude: number, longitude: number) => new Point(latitude, longitude),
  }),
  builtin({
    signature:
      "cts:box($south as xs:double, $west as xs:double, $north as xs:double, $east as xs:double) as cts:box",
    effects: [],
    doc: "Makes a box that runs eastwards from $west to $east.",
    run: (_, south: number, west: number, north: number, east: number) => new Box(south, west, north, east),
  }),
  builtin({
    signature: "cts:circle($radius as xs:double, $center as cts:point) as cts:circle",
    effects: [],
    doc: "Makes a circle. The radius is in miles, unless the operation that uses it names other units.",
    run: (_, radius: number, center: Point) => new Circle(radius, center),
  }),
  builtin({
    signature: "cts:polygon($vertices as xs:anyAtomicType*) as cts:polygon",
    effects: [],
    doc: "Makes a polygon from points, or from their text. Its edges are arcs of great circles.",
    run: (_, vertices: readonly Atomic[]) => polygonOf(vertices),
  }),
  builtin({
    signature: "cts:complex-polygon($outer as cts:polygon, $inner as cts:polygon*) as cts:complex-polygon",
    effects: [],
    doc: "Makes a polygon with holes.",
    run: (_, outer: Polygon, inner: readonly Polygon[]) => new ComplexPolygon(outer, inner),
  }),
  fromText("point", "37.5,-122.3"),
  fromText("box", "[-25, 172, -10, -168]"),
  fromText("circle", "@50 37.5,-122.3"),
  ...(["latitude", "longitude"] as const).map((field) => coordinate("point", field)),
  ...(["south", "west", "north", "east"] as const).map((field) => coordinate("box", field)),
  coordinate("circle", "radius"),
  builtin({
    signature: "cts:circle-center($circle as cts:circle) as cts:point",
    effects: [],
    doc: "Returns the center of a circle.",
    run: (_, circle: Circle) => circle.center,
  }),
  builtin({
    signature: "cts:polygon-vertices($polygon as cts:polygon) as cts:point*",
    effects: [],
    doc: "Returns the vertices of a polygon, with the first repeated at the end.",
    run: (_, polygon: Polygon) => polygon.vertices,
  }),
  builtin({
    signature: "cts:complex-polygon-outer($polygon as cts:complex-polygon) as cts:polygon",
    effects: [],
    doc: "Returns the outline of a polygon with holes.",
    run: (_, polygon: ComplexPolygon) => polygon.outer,
  }),
  builtin({
    signature: "cts:complex-polygon-inner($polygon as cts:complex-polygon) as cts:polygon*",
    effects: [],
    doc: "Returns the holes of a polygon.",
    run: (_, polygon: ComplexPolygon) => polygon.inner,
  }),
  builtin({
    signature: "geo:parse-wkt($texts as xs:string*) as cts:region*",
    effects: [],
    doc: "Reads points and polygons from well-known text.",
    run: (_, texts: readonly string[]) => texts.map((text) => parseRegion(text)),
  }),
  builtin({
    signature: "geo:to-wkt($regions as cts:region*) as xs:string*",
    effects: [],
    doc: "Writes points and polygons as well-known text.",
    run: (_, regions: readonly Region[]) => regions.map(wellKnownText),
  }),
];
