// The last minutes of the queue, from the readings that this window has taken.
import type { Priority, TaskStatus } from "../api/tasks.ts";
import { formatCompact, formatNumber } from "../ui/format.ts";
import { Card } from "../ui/layout.tsx";
import { Plot } from "../ui/plot.tsx";

interface Reading {
  readonly seconds: number;
  /** Absent where the page was not watching, which leaves a gap in the lines. */
  readonly status?: TaskStatus;
}

const PRIORITIES: readonly Priority[] = ["normal", "higher"];
const SHORTEST_SPAN = 30;
const LONGEST_SPAN = 300;
const LONGEST_STEP = 10;

let readings: readonly Reading[] = [];

export function record(status: TaskStatus): TaskStatus {
  const seconds = Date.now() / 1000;
  const recent = readings.filter((reading) => reading.seconds > seconds - LONGEST_SPAN);
  const last = recent.at(-1)?.seconds;
  if (last !== undefined && seconds - last > LONGEST_STEP) recent.push({ seconds: last + 1 });
  readings = [...recent, { seconds, status }];
  return status;
}

export function Trends() {
  const { normal, higher } = readings.at(-1)!.status!;
  return (
    <>
      <Trend
        title="Throughput"
        now={`${formatCompact(Number((normal.rate + higher.rate).toFixed(1)))} tasks a second`}
        measure="rate"
      />
      <Trend
        title="Queue depth"
        now={`${formatNumber(normal.queued + higher.queued)} waiting`}
        measure="queued"
      />
    </>
  );
}

function Trend({ title, now, measure }: { title: string; now: string; measure: "rate" | "queued" }) {
  const start = readings.at(-1)!.seconds - SHORTEST_SPAN;
  const shown: readonly Reading[] =
    readings[0].seconds > start ? [{ seconds: start }, ...readings] : readings;
  const series = PRIORITIES.map((label) => ({
    label,
    values: shown.map(({ status }) => status?.[label][measure] ?? null),
  }));
  return (
    <Card title={title} actions={<span class="caption">{now}</span>}>
      <Plot
        label={`${title} over time`}
        x={shown.map(({ seconds }) => seconds)}
        xKind="time"
        xLabel="time"
        series={series}
        isAmount
      />
    </Card>
  );
}
