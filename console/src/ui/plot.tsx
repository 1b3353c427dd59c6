import "uplot/dist/uPlot.min.css";
import "./plot.css";
import { useEffect, useRef } from "preact/hooks";
import uPlot from "uplot";
import { theme } from "../shell/theme.ts";
import { formatCompact } from "./format.ts";

export interface PlotProps {
  label: string;
  /** Seconds since 1970 for `time`, and positions in `categories` for bars. */
  x: readonly number[];
  xKind: "time" | "number" | { readonly categories: readonly string[] };
  xLabel: string;
  series: readonly { readonly label: string; readonly values: readonly (number | null)[] }[];
  /** Starts the scale at zero, and fills below the lines. */
  isAmount?: boolean;
}

const COLORS = 6;
const FONT = '11px "Inter Variable", sans-serif';

/** Fills its box. */
export function Plot(props: PlotProps) {
  const { label, x, xKind, xLabel, series } = props;
  const box = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot>(null);
  const data = [x, ...series.map(({ values }) => values)] as uPlot.AlignedData;
  useEffect(() => {
    const element = box.current!;
    const chart = (plot.current = new uPlot(optionsFor(props, element), data, element));
    const observer = new ResizeObserver(() => {
      const legend = element.querySelector(".u-legend")!.clientHeight;
      chart.setSize({ width: element.clientWidth, height: element.clientHeight - legend });
    });
    observer.observe(element);
    return () => (observer.disconnect(), chart.destroy());
  }, [theme.value, xKind, xLabel, series.map(({ label }) => label).join()]);
  useEffect(() => plot.current!.setData(data), [x, series]);
  return <div class="plot" role="img" aria-label={label} ref={box} />;
}

function optionsFor({ xKind, xLabel, series, isAmount }: PlotProps, element: HTMLElement): uPlot.Options {
  const color = (name: string) => getComputedStyle(element).getPropertyValue(`--${name}`);
  const axis = {
    stroke: color("muted"),
    font: FONT,
    ticks: { show: false },
    grid: { stroke: color("line-soft"), width: 1 },
  };
  const categories = typeof xKind === "object" ? xKind.categories : undefined;
  const fromZero: uPlot.Range.Function = (_, min, max) => [Math.min(0, min), Math.max(0, max) * 1.1 || 1];
  return {
    width: element.clientWidth,
    height: element.clientHeight,
    padding: [16, 32, 0, 0],
    cursor: { y: false },
    scales: {
      x: { time: xKind === "time", range: categories && [-0.5, categories.length - 0.5] },
      y: isAmount || categories ? { range: fromZero } : {},
    },
    axes: [
      {
        ...axis,
        size: 30,
        space: 80,
        grid: { show: false },
        ...(categories ? categoryAxis(categories) : {}),
        ...(xKind === "time" && { values: TIME_LABELS }),
      },
      { ...axis, size: 48, values: (_, ticks) => ticks.map(formatCompact) },
    ],
    series: [
      { label: xLabel, ...(categories && { value: (_, index) => categories[index] ?? "–" }) },
      ...series.map(({ label }, index): uPlot.Series => {
        const stroke = color(`series-${(index % COLORS) + 1}`);
        if (categories)
          return { label, stroke, fill: stroke, points: { show: false }, paths: bars(index, series.length) };
        return {
          label,
          stroke,
          width: 1.75,
          ...(isAmount && { fill: `${stroke}22`, points: { show: false } }),
        };
      }),
    ],
  };
}

/** By the least distance between ticks, in seconds. */
const TIME_LABELS = [
  [365 * 86_400, "{YYYY}"],
  [28 * 86_400, "{MMM} {YYYY}"],
  [86_400, "{D} {MMM}"],
  [3600, "{D} {MMM} {HH}:{mm}"],
  [60, "{HH}:{mm}"],
  [0.001, "{HH}:{mm}:{ss}"],
];

function categoryAxis(categories: readonly string[]): uPlot.Axis {
  return {
    incrs: [1, 10, 100, 1000].flatMap((step) => [step, 2 * step, 5 * step]),
    values: (_, ticks) => ticks.map((index) => categories[index]?.slice(0, 14) ?? ""),
  };
}

/** The bars of one series, beside those of the others. */
function bars(index: number, count: number): uPlot.Series.PathBuilder {
  const width = 0.7 / count;
  const x0 = (chart: uPlot) => Array.from(chart.data[0], (x) => x - 0.35 + index * width);
  return uPlot.paths.bars!({
    disp: { x0: { unit: 1, values: x0 }, size: { unit: 1, values: () => [width] } },
  });
}
