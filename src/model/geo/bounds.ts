import { boxAt, normalBox } from "./containment.ts";
import { LEAST_RADIUS, RADIANS } from "./distance.ts";
import { Box, type Circle, type Region } from "./regions.ts";
import { Ring } from "./ring.ts";
import { type GeoSettings, normalPoint, wrapped } from "./settings.ts";

/** In degrees. Covers the rounding of the trigonometry. */
const MARGIN = 1e-7;

/**
 * Boxes that hold every normalized point of the region, borders included. None crosses the antimeridian,
 * and none overlaps another, so plain comparisons test them.
 */
export function boundingBoxes(region: Region, settings: GeoSettings): Box[] {
  const extent = extentOf(region, settings);
  if (extent.south > extent.north) return [];
  return settings.system === "raw" ? [extent] : splitAtAntimeridian(extent);
}

function extentOf(region: Region, settings: GeoSettings): Box {
  switch (region.type) {
    case "cts:point":
      return boxAt(normalPoint(region, settings));
    case "cts:box":
      return normalBox(region, settings);
    case "cts:circle":
      return widened(circleExtent(region, settings));
    case "cts:polygon":
      return widened(new Ring(region, settings).extent());
    case "cts:complex-polygon":
      return extentOf(region.outer, settings);
  }
}

function circleExtent({ center, radius }: Circle, settings: GeoSettings): Box {
  const { latitude, longitude } = normalPoint(center, settings);
  const isFlat = settings.system === "raw";
  const height = isFlat ? radius : (radius * settings.metersPerUnit) / LEAST_RADIUS / RADIANS;
  const ratio = Math.sin(height * RADIANS) / Math.cos(latitude * RADIANS);
  const width = isFlat ? radius : Math.asin(Math.min(1, Math.abs(ratio))) / RADIANS;
  return new Box(latitude - height, longitude - width, latitude + height, longitude + width);
}

function widened({ south, west, north, east }: Box): Box {
  return new Box(south - MARGIN, west - MARGIN, north + MARGIN, east + MARGIN);
}

/** A pole has every longitude, and the antimeridian has two. */
function splitAtAntimeridian(box: Box): Box[] {
  const [south, north] = [Math.max(box.south, -90), Math.min(box.north, 90)];
  const between = (from: number, to: number): Box => new Box(south, from, north, to);
  if (south === -90 || north === 90 || box.east - box.west >= 360) return [between(-180, 180)];
  const [west, east] = [wrapped(box.west), wrapped(box.east)];
  if (west > east) return [between(west, 180), between(-180, east)];
  if (west === -180 && east < 180) return [between(west, east), between(180, 180)];
  return east === 180 && west > -180 ? [between(west, east), between(-180, -180)] : [between(west, east)];
}
