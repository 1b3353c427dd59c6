import { compareDistance } from "./distance.ts";
import { Box, type Circle, type ComplexPolygon, Point, type Polygon, type Region } from "./regions.ts";
import { Ring } from "./ring.ts";
import { type GeoSettings, normalLatitude, normalLongitude } from "./settings.ts";

type PointTest = (latitude: number, longitude: number) => boolean;

/** Prepares a region for testing many points, whose coordinates need not be normalized. */
export function containment(region: Region, settings: GeoSettings): PointTest {
  const test = normalTest(region, settings);
  return (latitude, longitude) =>
    test(normalLatitude(latitude, settings), normalLongitude(longitude, settings));
}

function normalTest(region: Region, settings: GeoSettings): PointTest {
  switch (region.type) {
    case "cts:point":
      return boxTest(boxAt(region), { ...settings, excluded: [] });
    case "cts:box":
      return boxTest(region, settings);
    case "cts:circle":
      return circleTest(region, settings);
    case "cts:polygon":
      return polygonTest(region, !settings.excluded.includes("polygon"), settings);
    case "cts:complex-polygon":
      return holedTest(region, settings);
  }
}

export function boxAt({ latitude, longitude }: Point): Box {
  return new Box(latitude, longitude, latitude, longitude);
}

/** A box that goes all the way round stays whole. */
export function normalBox({ south, west, north, east }: Box, settings: GeoSettings): Box {
  const isBelt = settings.system !== "raw" && east - west >= 360;
  return new Box(
    normalLatitude(south, settings),
    isBelt ? -180 : normalLongitude(west, settings),
    normalLatitude(north, settings),
    isBelt ? 180 : normalLongitude(east, settings),
  );
}

function boxTest(box: Box, settings: GeoSettings): PointTest {
  const { south, west, north, east } = normalBox(box, settings);
  const [onSouth, onWest, onNorth, onEast] = (["south", "west", "north", "east"] as const).map(
    (side) => !settings.excluded.includes(side),
  );
  const isRound = settings.system !== "raw";
  const spans = (longitude: number): boolean => {
    const isEastOfWest = longitude > west || (onWest && longitude === west);
    const isWestOfEast = longitude < east || (onEast && longitude === east);
    return isRound && west > east ? isEastOfWest || isWestOfEast : isEastOfWest && isWestOfEast;
  };
  return (latitude, longitude) => {
    if (!(latitude > south || (onSouth && latitude === south))) return false;
    if (!(latitude < north || (onNorth && latitude === north))) return false;
    if (!isRound) return spans(longitude);
    if (Math.abs(latitude) === 90) return true;
    if (Math.abs(longitude) !== 180) return spans(longitude);
    const isOpenHere = (!onWest && Math.abs(west) === 180) || (!onEast && Math.abs(east) === 180);
    return !isOpenHere && (spans(180) || spans(-180));
  };
}

function circleTest({ center, radius }: Circle, settings: GeoSettings): PointTest {
  const onEdge = !settings.excluded.includes("circle");
  return (latitude, longitude) => {
    const beyond = compareDistance(center, new Point(latitude, longitude), radius, settings);
    return beyond < 0 || (onEdge && beyond === 0);
  };
}

function polygonTest(polygon: Polygon, onEdge: boolean, settings: GeoSettings): PointTest {
  const ring = new Ring(polygon, settings);
  return (latitude, longitude) => {
    const place = ring.locate(latitude, longitude);
    return place === "inside" || (onEdge && place === "boundary");
  };
}

function holedTest({ outer, inner }: ComplexPolygon, settings: GeoSettings): PointTest {
  const onEdge = !settings.excluded.includes("polygon");
  const isInside = polygonTest(outer, onEdge, settings);
  const holes = inner.map((hole) => polygonTest(hole, !onEdge, settings));
  return (latitude, longitude) =>
    isInside(latitude, longitude) && !holes.some((isInHole) => isInHole(latitude, longitude));
}
