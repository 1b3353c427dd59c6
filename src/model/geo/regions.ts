import { Double, Float } from "../atomic/numbers.ts";
import { CoppiceError } from "../errors.ts";
import { MarkLogicValue } from "../marklogic-values.ts";

/** Regions keep their coordinates as given. The coordinate system of each operation wraps and rounds them. */
export type Region = Point | Box | Circle | Polygon | ComplexPolygon;

/** A coordinate that came from single precision shows no more digits than that has. */
export function coordinateValue(degrees: number): Float | Double {
  const single = new Float(degrees);
  const isRounded = single.value === degrees && String(degrees).length > 10;
  return isRounded ? single : new Double(degrees);
}

function list(separator: string, ...coordinates: number[]): string {
  return coordinates.map(coordinateValue).join(separator);
}

export class Point extends MarkLogicValue {
  readonly latitude: number;
  readonly longitude: number;

  constructor(latitude: number, longitude: number) {
    super();
    this.latitude = latitude;
    this.longitude = longitude;
  }

  get type(): "cts:point" {
    return "cts:point";
  }

  toString(): string {
    return list(",", this.latitude, this.longitude);
  }
}

/** Runs eastwards from `west` to `east`, across the antimeridian if need be. */
export class Box extends MarkLogicValue {
  readonly south: number;
  readonly west: number;
  readonly north: number;
  readonly east: number;

  constructor(south: number, west: number, north: number, east: number) {
    super();
    this.south = south;
    this.west = west;
    this.north = north;
    this.east = east;
  }

  get type(): "cts:box" {
    return "cts:box";
  }

  toString(): string {
    return `[${list(", ", this.south, this.west, this.north, this.east)}]`;
  }
}

/** The radius is in the units of the operation that uses the circle. */
export class Circle extends MarkLogicValue {
  readonly radius: number;
  readonly center: Point;

  constructor(radius: number, center: Point) {
    super();
    if (!(radius >= 0)) throw new CoppiceError("XDMP-BADCIRCLE", `A circle cannot have the radius ${radius}`);
    this.radius = radius;
    this.center = center;
  }

  get type(): "cts:circle" {
    return "cts:circle";
  }

  toString(): string {
    return `@${list("", this.radius)} ${this.center.toString()}`;
  }
}

export class Polygon extends MarkLogicValue {
  /** Closed: the last is the first again. */
  readonly vertices: readonly Point[];

  constructor(vertices: readonly Point[]) {
    super();
    if (new Set(vertices.map(String)).size < 3) {
      throw new CoppiceError("XDMP-BADPOLYGON", "A polygon needs at least three different vertices");
    }
    this.vertices = String(vertices[0]) === String(vertices.at(-1)) ? vertices : [...vertices, vertices[0]];
  }

  get type(): "cts:polygon" {
    return "cts:polygon";
  }

  toString(): string {
    return this.vertices.join(" ");
  }
}

/** A polygon with holes. */
export class ComplexPolygon extends MarkLogicValue {
  readonly outer: Polygon;
  readonly inner: readonly Polygon[];

  constructor(outer: Polygon, inner: readonly Polygon[]) {
    super();
    this.outer = outer;
    this.inner = inner;
  }

  get type(): "cts:complex-polygon" {
    return "cts:complex-polygon";
  }

  toString(): string {
    return `POLYGON(${[this.outer, ...this.inner].map(({ vertices }) => wellKnownRing(vertices)).join(",")})`;
  }
}

/** Well-known text puts the longitude first. */
export function wellKnownRing(points: readonly Point[]): string {
  return `(${points.map(({ latitude, longitude }) => list(" ", longitude, latitude)).join(",")})`;
}
