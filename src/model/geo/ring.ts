import { RADIANS } from "./distance.ts";
import { Box, Point, type Polygon } from "./regions.ts";
import { type GeoSettings, normalPoint, wrapped } from "./settings.ts";

/** In degrees: about a tenth of a millimeter. */
const TOLERANCE = 1e-9;

interface Edge {
  readonly from: Point;
  readonly to: Point;
  /** Degrees of longitude from one end to the other, the short way round; negative westwards. */
  readonly span: number;
}

/** The outline of a polygon. Its edges are arcs of great circles, or straight lines on the raw plane. */
export class Ring {
  private readonly edges: readonly Edge[];
  private readonly isFlat: boolean;
  /** The latitude of the pole that the outline goes round; 0 if there is none. */
  private readonly pole: number;

  constructor(polygon: Polygon, settings: GeoSettings) {
    this.isFlat = settings.system === "raw";
    const given = polygon.vertices.map((vertex) => normalPoint(vertex, settings));
    const vertices = this.isFlat
      ? given
      : given.flatMap((to, at) => [...(at > 0 ? overPole(given[at - 1], to) : []), to]);
    this.edges = vertices.slice(1).map((to, at) => {
      const from = vertices[at];
      return { from, to, span: this.eastOf(from, to.longitude) };
    });
    const turn = this.edges.reduce((sum, edge) => sum + edge.span, 0);
    const height = this.edges.reduce((sum, edge) => sum + edge.from.latitude * Math.abs(edge.span), 0);
    this.pole = this.isFlat || Math.abs(turn) < 180 ? 0 : height < 0 ? -90 : 90;
  }

  /** Counts the edges that lie due north of the point. */
  locate(latitude: number, longitude: number): "inside" | "boundary" | "outside" {
    let isInside = this.pole === 90;
    for (const edge of this.edges) {
      const { from, to, span } = edge;
      const offset = this.eastOf(from, longitude);
      // Half way round is both east and west.
      const start = !this.isFlat && offset === -span && Math.abs(span) === 180 ? span : offset;
      const end = this.eastOf(to, longitude);
      if (this.isPole(latitude) && from.latitude === latitude) return "boundary";
      if (start < Math.min(0, span) || start > Math.max(0, span)) continue;
      if (span === 0) {
        if ((latitude - from.latitude) * (latitude - to.latitude) <= 0) return "boundary";
        continue;
      }
      const crossing = this.latitudeAt(edge, start);
      if (Math.abs(crossing - latitude) <= TOLERANCE) return "boundary";
      // An edge owns its western end only, so that a vertex is crossed once.
      if (crossing > latitude && (span > 0 ? end : start) !== 0) isInside = !isInside;
    }
    return isInside ? "inside" : "outside";
  }

  /** Its longitudes may run past ±180. */
  extent(): Box {
    let [south, north] = [Infinity, -Infinity];
    let longitude = this.edges[0].from.longitude;
    let [west, east] = [longitude, longitude];
    for (const edge of this.edges) {
      const bulge = this.bulge(edge);
      south = Math.min(south, edge.from.latitude, bulge);
      north = Math.max(north, edge.from.latitude, bulge);
      longitude += edge.span;
      west = Math.min(west, longitude);
      east = Math.max(east, longitude);
    }
    if (this.pole !== 0) return new Box(Math.min(south, this.pole), -180, Math.max(north, this.pole), 180);
    return new Box(south, west, north, east);
  }

  private isPole(latitude: number): boolean {
    return !this.isFlat && Math.abs(latitude) === 90;
  }

  private eastOf(point: Point, longitude: number): number {
    return this.isFlat
      ? longitude - point.longitude
      : wrapped(unambiguous(longitude) - unambiguous(point.longitude));
  }

  /** The edge's latitude `offset` degrees east of its start. */
  private latitudeAt({ from, to, span }: Edge, offset: number): number {
    if (offset === 0 || offset === span) return offset === 0 ? from.latitude : to.latitude;
    if (this.isFlat || this.isPole(from.latitude))
      return from.latitude + ((to.latitude - from.latitude) * offset) / span;
    const height = tan(from.latitude) * sin(span - offset) + tan(to.latitude) * sin(offset);
    return Math.atan(height / sin(span)) / RADIANS;
  }

  /** An arc bends towards a pole: its latitude there, or at its start if it has no turning point. */
  private bulge(edge: Edge): number {
    const { from, to, span } = edge;
    if (this.isFlat || span === 0 || this.isPole(from.latitude)) return from.latitude;
    const slope = (tan(to.latitude) - tan(from.latitude) * sin(90 - span)) / sin(span);
    const turning = Math.atan(slope / tan(from.latitude)) / RADIANS;
    const offset = turning * span > 0 ? turning : turning + 180 * Math.sign(span);
    return Math.abs(offset) < Math.abs(span) ? this.latitudeAt(edge, offset) : from.latitude;
  }
}

/** An edge that meets a pole follows meridians. These vertices make it change longitude only at the pole. */
function overPole(from: Point, to: Point): Point[] {
  if (Math.abs(from.latitude) === 90) return [new Point(from.latitude, to.longitude)];
  if (Math.abs(to.latitude) === 90) return [new Point(to.latitude, from.longitude)];
  if (Math.abs(wrapped(to.longitude - from.longitude)) < 180 - TOLERANCE) return [];
  const pole = from.latitude + to.latitude < 0 ? -90 : 90;
  return [new Point(pole, from.longitude), new Point(pole, to.longitude)];
}

/** Both names of the antimeridian must give the very same differences. */
function unambiguous(longitude: number): number {
  return longitude === 180 ? -180 : longitude;
}

function sin(degrees: number): number {
  return Math.sin(degrees * RADIANS);
}

function tan(degrees: number): number {
  return Math.tan(degrees * RADIANS);
}
