import { CoppiceError } from "../../model/errors.ts";
import { boundingBoxes } from "../../model/geo/bounds.ts";
import { containment } from "../../model/geo/containment.ts";
import { bearing, destination, distance } from "../../model/geo/distance.ts";
import { Point, type Region } from "../../model/geo/regions.ts";
import { geoSettings, metersPer } from "../../model/geo/settings.ts";
import { type Builtin, builtin } from "../../xquery/builtin.ts";

type Options = readonly string[] | undefined;

/** Whether the region holds each of the others, or `some` of them. */
function relation(name: string, type: string, quantifier: "every" | "some"): Builtin {
  return builtin({
    signature: `${name}($region as cts:${type}, $points as cts:region*, $options as xs:string*) as xs:boolean`,
    optional: 1,
    effects: [],
    doc: `Says whether the ${type} holds ${quantifier === "some" ? "any" : "all"} of the points. Other regions are not supported.`,
    run: (_, region: Region, points: readonly Region[], options: Options) => {
      const holds = containment(region, geoSettings(options));
      return points[quantifier]((point) => {
        if (point instanceof Point) return holds(point.latitude, point.longitude);
        throw new CoppiceError(
          "XDMP-UNSUPPORTED",
          `${name} compares a region with points only, not with a ${point.type}`,
        );
      });
    },
  });
}

/** These were in the cts namespace before MarkLogic 8. */
function measures(prefix: string): Builtin[] {
  return [
    builtin({
      signature: `${prefix}:distance($from as cts:point, $to as cts:point, $options as xs:string*) as xs:double`,
      optional: 1,
      effects: [],
      doc: "Returns the distance over the Earth's surface, in miles unless the options name other units.",
      run: (_, from: Point, to: Point, options: Options) => distance(from, to, geoSettings(options)),
    }),
    builtin({
      signature: `${prefix}:bearing($from as cts:point, $to as cts:point, $options as xs:string*) as xs:double`,
      optional: 1,
      effects: [],
      doc: "Returns the direction in which to set out, in radians clockwise from north.",
      run: (_, from: Point, to: Point, options: Options) => bearing(from, to, geoSettings(options)),
    }),
    builtin({
      signature: `${prefix}:destination($from as cts:point, $bearing as xs:double, $distance as xs:double, $options as xs:string*) as cts:point`,
      optional: 1,
      effects: [],
      doc: "Returns the point that is reached by setting out on $bearing, in radians.",
      run: (_, from: Point, radians: number, length: number, options: Options) =>
        destination(from, radians, length, geoSettings(options)),
    }),
    builtin({
      signature: `${prefix}:bounding-boxes($region as cts:region, $options as xs:string*) as cts:box*`,
      optional: 1,
      effects: [],
      doc: "Returns boxes that cover the region, none of which crosses the antimeridian.",
      run: (_, region: Region, options: Options) => boundingBoxes(region, geoSettings(options)),
    }),
    ...["region", "polygon", "complex-polygon"].map((type) =>
      relation(`${prefix}:${type}-contains`, type, "every"),
    ),
    ...["region", "box", "circle", "polygon", "complex-polygon"].map((type) =>
      relation(`${prefix}:${type}-intersects`, type, "some"),
    ),
  ];
}

export const geoMeasureFunctions: readonly Builtin[] = [
  ...measures("geo"),
  ...measures("cts"),
  builtin({
    signature:
      "geo:distance-convert($distance as xs:double, $from as xs:string, $to as xs:string) as xs:double",
    effects: [],
    doc: "Converts a distance between miles, km, meters and feet.",
    run: (_, length: number, from: string, to: string) => (length * metersPer(from)) / metersPer(to),
  }),
];
