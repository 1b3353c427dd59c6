import { ChartLine } from "lucide-preact";
import { useMemo, useState } from "preact/hooks";
import { Plot, type PlotProps } from "../ui/plot.tsx";
import { Empty } from "../ui/states.tsx";
import { type Field, numberIn, type Row, type Rows, secondsIn } from "./records.ts";
import { FieldPicker, measuresOf, useSample } from "./sample.tsx";

const POSITION = "(row number)";
const ALL = "(all numbers)";

export default function ChartView({ rows: all }: { rows: Rows }) {
  const { rows, fields, note } = useSample(all);
  const numbers = fields.filter(({ kind }) => kind === "number").map(({ name }) => name);
  const likely =
    fields.find(({ kind }) => kind === "time") ??
    (numbers.length > 1 || fields[0]?.kind === "text" ? fields[0] : undefined);
  const [across, setAcross] = useState(likely?.name ?? POSITION);
  const [up, setUp] = useState(ALL);
  const plotted = useMemo(() => {
    const measures = measuresOf(fields).filter((name) => name !== across);
    const names = up !== ALL ? [up] : measures.length > 0 ? measures.slice(0, 6) : numbers.slice(0, 1);
    return plotOf(
      rows,
      fields.find(({ name }) => name === across),
      names,
    );
  }, [rows, across, up]);
  if (numbers.length === 0) {
    return (
      <Empty icon={ChartLine} title="There are no numbers to draw">
        <p>Return numbers, or elements or objects that hold some.</p>
      </Empty>
    );
  }
  return (
    <>
      <div class="bar">
        <FieldPicker
          label="Across"
          names={[POSITION, ...fields.map(({ name }) => name)]}
          value={across}
          onChange={setAcross}
        />
        <FieldPicker label="Up" names={[ALL, ...numbers]} value={up} onChange={setUp} />
        {note}
      </div>
      <Plot label={`A chart of the result by ${across}`} {...plotted} />
    </>
  );
}

/** Lines along times and numbers, and bars for names. */
function plotOf(
  rows: readonly Row[],
  across: Field | undefined,
  names: readonly string[],
): Omit<PlotProps, "label"> {
  const placeOf = (row: Row, index: number): number => {
    if (!across) return index + 1;
    if (across.kind === "text") return index;
    return across.kind === "time" ? secondsIn(row, across.name) : (numberIn(row, across.name) ?? NaN);
  };
  const points = rows
    .map((row, index) => ({ row, x: placeOf(row, index) }))
    .filter(({ x }) => Number.isFinite(x))
    .sort((a, b) => a.x - b.x);
  return {
    x: points.map(({ x }) => x),
    xKind:
      across?.kind === "text"
        ? { categories: rows.map((row) => row.get(across.name) ?? "") }
        : (across?.kind ?? "number"),
    xLabel: across?.name ?? "row",
    series: names.map((label) => ({ label, values: points.map(({ row }) => numberIn(row, label)) })),
  };
}
