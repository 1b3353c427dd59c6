import "./map.css";
import { MapPinOff } from "lucide-preact";
import { useMemo, useState } from "preact/hooks";
import { formatCompact, formatCount, shorten } from "../ui/format.ts";
import { Empty } from "../ui/states.tsx";
import { project } from "./land.ts";
import { type Field, numberIn, type Row, type Rows } from "./records.ts";
import { FieldPicker, isLatitude, isLongitude, measuresOf, useSample } from "./sample.tsx";
import { World } from "./world.tsx";

interface Place {
  readonly row: Row;
  readonly point: readonly [number, number];
}

const NOTHING = "(nothing)";
const SHADES = 7;
/** As a `cts:point` is written. The members of a list have a space between them. */
const POINT = /^\s*(-?\d+(?:\.\d+)?),(-?\d+(?:\.\d+)?)\s*$/;

export default function MapView({ rows: all }: { rows: Rows }) {
  const { rows, fields, note } = useSample(all);
  const places = useMemo(() => placesOf(rows, fields), [rows]);
  const measures = measuresOf(fields);
  const [measure, setMeasure] = useState(measures[0] ?? NOTHING);
  const [pointed, setPointed] = useState<Row>();
  const values = places.flatMap(({ row }) => numberIn(row, measure) ?? []);
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const dots = useMemo(
    () =>
      places.map(({ row, point }) => {
        const value = numberIn(row, measure);
        const shade =
          value === null ? "" : Math.round(((value - least) / (most - least || 1)) * (SHADES - 1));
        const d = `M${point}h0`;
        return (
          <g
            class={`dot shade-${shade}`}
            onPointerEnter={() => setPointed(row)}
            onPointerLeave={() => setPointed(undefined)}
          >
            <path d={d} />
            <path d={d} />
          </g>
        );
      }),
    [places, measure],
  );
  if (places.length === 0) {
    return (
      <Empty icon={MapPinOff} title="There are no places to show">
        <p>
          Return <code>cts:point</code> values, or elements or objects that have a <code>lat</code> and a{" "}
          <code>lon</code>.
        </p>
      </Empty>
    );
  }
  return (
    <>
      <div class="bar">
        <FieldPicker label="Colour" names={[NOTHING, ...measures]} value={measure} onChange={setMeasure} />
        {values.length > 0 && (
          <span class="row caption">
            {formatCompact(least)} <span class="ramp" /> {formatCompact(most)}
          </span>
        )}
        <span class="grow" />
        {note || <span class="caption">{formatCount(places.length, "place")}</span>}
      </div>
      <div class="pane map">
        <World points={places.map(({ point }) => point)}>{dots}</World>
        {pointed && (
          <dl class="card facts map-facts">
            {[...pointed]
              .slice(0, 10)
              .map(([name, value]) => [<dt>{name}</dt>, <dd>{shorten(value, 60)}</dd>])}
          </dl>
        )}
      </div>
    </>
  );
}

function placesOf(rows: readonly Row[], fields: readonly Field[]): Place[] {
  const [latitude, longitude] = [fields.find(isLatitude), fields.find(isLongitude)];
  const coordinates = (row: Row): (number | null)[] => {
    if (latitude && longitude) return [numberIn(row, latitude.name), numberIn(row, longitude.name)];
    // GeoJSON has the longitude first.
    const geoJson = POINT.exec(
      (row.get("geometry.coordinates") ?? row.get("coordinates") ?? "").replace(" ", ""),
    );
    if (geoJson) return [Number(geoJson[2]), Number(geoJson[1])];
    return (
      POINT.exec([...row.values()].find((value) => POINT.test(value)) ?? "")
        ?.slice(1)
        .map(Number) ?? []
    );
  };
  return rows.flatMap((row) => {
    const [north, east] = coordinates(row);
    return north == null || east == null || Math.abs(north) > 90 ? [] : { row, point: project(north, east) };
  });
}
