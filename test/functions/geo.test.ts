import fc from "fast-check";
import { expect, test } from "vitest";
import { boundingBoxes } from "../../src/model/geo/bounds.ts";
import { containment } from "../../src/model/geo/containment.ts";
import { destination, distance } from "../../src/model/geo/distance.ts";
import { Box, Circle, Point, Polygon } from "../../src/model/geo/regions.ts";
import { DEFAULT_SETTINGS, geoSettings, normalPoint } from "../../src/model/geo/settings.ts";
import { testExamples } from "./examples.ts";

const holds = (region: string, points: string, options = "()") =>
  `(${points.replace(/\S+/g, '"$&",').slice(0, -1)}) ! geo:region-contains(${region}, cts:point(.), ${options})`;
const SQUARE = 'cts:polygon("0,0 0,10 10,10 10,0")';

testExamples("1.0-ml", [
  [
    "cts:point(37.5, -122.25), cts:box(1, 2, 3, 4), cts:circle(5, cts:point(1, 2))",
    "37.5,-122.25|[1, 2, 3, 4]|@5 1,2",
  ],
  ["cts:point(xs:float(37.1), 0), cts:point-latitude(cts:point(37.1, 0)) eq 37.1", "37.1,0|true"],
  ['cts:box-east(cts:box("[1, 2, 3, 4]")), cts:circle-center(cts:circle("@5 1,2"))', "4|1,2"],
  [`count(cts:polygon-vertices(${SQUARE})), ${SQUARE} instance of cts:region`, "5|true"],
  ['geo:to-wkt(geo:parse-wkt("polygon ((0 1, 5 1, 5 6))"))', "POLYGON((0 1,5 1,5 6,0 1))"],
  ['cts:point("north")', "error XDMP-BADREGION"],
  ['cts:polygon("0,0 1,1")', "error XDMP-BADPOLYGON"],
  ["cts:circle(-1, cts:point(0, 0))", "error XDMP-BADCIRCLE"],
  // A degree of the equator, and a quarter meridian, of WGS84.
  ['round(geo:distance(cts:point(0, 179.5), cts:point(0, -179.5), "units=meters"))', "111319"],
  ['round(geo:distance(cts:point(0, 0), cts:point(90, 0), "units=km"))', "10002"],
  ['geo:distance(cts:point(0, 0), cts:point(3, 4), "coordinate-system=raw")', "5"],
  ['geo:distance(cts:point(0, 0), cts:point(3, 4), "units=cubits")', "error XDMP-OPTION"],
  [
    'geo:distance-convert(1, "miles", "feet"), round(geo:bearing(cts:point(0, 0), cts:point(0, 9)), 4)',
    "5280|1.5708",
  ],
  [
    holds("cts:box(-25, 172, -10, -168)", "-18,178 -14,-171 -18,150 -18,180 -18,-180"),
    "true|true|false|true|true",
  ],
  [holds("cts:box(0, 0, 10, 10)", "0,5 10,5 5,0 5,365"), "true|true|true|true"],
  [holds("cts:box(0, 0, 10, 10)", "0,5 10,5 5,0", '"boundaries-south-excluded"'), "false|true|true"],
  [holds("cts:box(80, 0, 90, 10)", "90,120 89,120"), "true|false"],
  [holds("cts:box(0, 0, 10, 10)", "10.0000001,5"), "true"],
  [holds("cts:box(0, 0, 10, 10)", "10.0000001,5", '"precision=double"'), "false"],
  [holds("cts:circle(100, cts:point(-17, 179.9))", "-17,-179 -17,-178"), "true|false"],
  [holds("cts:circle(100, cts:point(89.5, 0))", "89.5,180 88,180"), "true|false"],
  [holds(SQUARE, "5,5 0,5 5,10 10,10 5,11 10.02,5 10.1,5"), "true|true|true|true|false|true|false"],
  [holds(SQUARE, "5,5 0,5 5,10", '"boundaries-excluded"'), "true|false|false"],
  [holds(SQUARE, "10.02,5", '"coordinate-system=raw"'), "false"],
  [holds('cts:polygon("-5,175 -5,-175 5,-175 5,175")', "0,180 0,-178 0,0"), "true|true|false"],
  [holds('cts:polygon("-80,0 -80,120 -80,-120")', "-89,77 -60,0 89,0"), "true|false|false"],
  [holds('cts:polygon("0,0 90,77 0,40")', "80,20 80,50 90,0"), "true|false|true"],
  [holds(`cts:complex-polygon(${SQUARE}, cts:polygon("4,4 4,6 6,6 6,4"))`, "5,5 2,2"), "false|true"],
  [`geo:region-contains(${SQUARE}, cts:box(1, 1, 2, 2))`, "error XDMP-UNSUPPORTED"],
]);

const degrees = (limit: number) =>
  fc.oneof(
    fc.integer({ min: -limit * 100, max: limit * 100 }).map((n) => n / 100),
    fc.constantFrom(-limit, 0, limit),
  );
const point = fc
  .tuple(degrees(90), degrees(180))
  .map(([latitude, longitude]) => new Point(latitude, longitude));
const radius = fc.integer({ min: 1, max: 9000 });

test("a circle holds exactly the points within its radius", () => {
  const agrees = fc.property(
    point,
    radius,
    fc.nat(628),
    fc.integer({ min: 980, max: 1020 }),
    (center, miles, bearing, share) => {
      const near = destination(center, bearing / 100, (miles * share) / 1000, DEFAULT_SETTINGS);
      const isInside = containment(new Circle(miles, center), DEFAULT_SETTINGS)(
        near.latitude,
        near.longitude,
      );
      expect(isInside).toBe(distance(center, near, DEFAULT_SETTINGS) <= miles);
    },
  );
  fc.assert(agrees, { seed: 1, numRuns: 500 });
});

test("bounding boxes cover their region", () => {
  const region = fc.oneof(
    fc.tuple(radius, point).map(([miles, center]) => new Circle(miles, center)),
    fc.tuple(point, point).map(([a, b]) => new Box(a.latitude, a.longitude, b.latitude, b.longitude)),
    fc
      .uniqueArray(point, { minLength: 3, maxLength: 5, selector: String })
      .map((vertices) => new Polygon(vertices)),
  );
  const system = fc
    .constantFrom("wgs84", "wgs84/double", "raw")
    .map((name) => geoSettings([`coordinate-system=${name}`]));
  const covers = fc.property(
    region,
    system,
    fc.array(point, { minLength: 30, maxLength: 30 }),
    (shape, settings, points) => {
      const [contains, boxes] = [containment(shape, settings), boundingBoxes(shape, settings)];
      const missed = points
        .map((each) => normalPoint(each, settings))
        .filter(
          ({ latitude: y, longitude: x }) =>
            contains(y, x) &&
            !boxes.some((box) => box.south <= y && y <= box.north && box.west <= x && x <= box.east),
        );
      expect(missed).toEqual([]);
    },
  );
  fc.assert(covers, { seed: 1, numRuns: 1000 });
});
