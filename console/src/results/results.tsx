import "./results.css";
import { ChartLine, CircleSlash, Download, ListTree, MapPin, Table2 } from "lucide-preact";
import type { ComponentChildren, ComponentType } from "preact";
import { useEffect, useErrorBoundary, useMemo, useState } from "preact/hooks";
import { Choice, type Icon, IconButton } from "../ui/button.tsx";
import { download } from "../ui/download.ts";
import { formatCount, formatDuration, formatNumber } from "../ui/format.ts";
import { Empty, Loaded, Loading, Problem } from "../ui/states.tsx";
import { useLoad } from "../ui/use-load.ts";
import { ItemsView } from "./items-view.tsx";
import { type Rows, rowsOf } from "./records.ts";
import type { Run } from "./run.ts";
import { TableView } from "./table-view.tsx";

export interface View {
  readonly value: string;
  readonly label: string;
  readonly icon: Icon;
  readonly show: (run: Run) => ComponentChildren;
}

type RowsView = () => Promise<{ default: ComponentType<{ rows: Rows }> }>;

const ofRows = (load: RowsView) => (run: Run) => whenAny(run, <AsRows run={run} load={load} />);

/** The ways to look at items. A page can add its own. */
export const ITEM_VIEWS: readonly View[] = [
  {
    value: "tree",
    label: "Tree",
    icon: ListTree,
    show: (run) => whenAny(run, <ItemsView store={run.store} database={run.database} />),
  },
  { value: "table", label: "Table", icon: Table2, show: ofRows(async () => ({ default: TableView })) },
  { value: "chart", label: "Chart", icon: ChartLine, show: ofRows(() => import("./chart-view.tsx")) },
  { value: "map", label: "Map", icon: MapPin, show: ofRows(() => import("./map-view.tsx")) },
];

interface ResultsProps {
  run: Run;
  views: readonly View[];
  view: string;
  onView: (view: string) => void;
}

export function Results({ run, views, view, onView }: ResultsProps) {
  const error = run.ending.value?.error;
  const { show, value } = views.find(({ value }) => value === view) ?? views[0];
  const save = () =>
    download("result.txt", [Array.from(run.store.items(), ({ value }) => `${value}\n`).join("")]);
  return (
    <section class="pane" aria-label="Result">
      <div class="bar results-bar">
        <Choice label="View" options={views} value={value} onChange={onView} />
        <Status key={run} run={run} />
        <IconButton
          icon={Download}
          label="Download the result"
          disabled={run.store.kept === 0}
          onClick={save}
        />
      </div>
      {error && (
        <Problem error={error}>
          {error.location && (
            <p class="muted">
              {error.location.uri !== "<query>" && error.location.uri && `${error.location.uri}, `}
              line {error.location.line}, column {error.location.column}
            </p>
          )}
          {error.sourceLine && <pre class="source-line">{error.sourceLine.trim().slice(0, 300)}</pre>}
        </Problem>
      )}
      <div class="pane" key={`${run.startedAt} ${value}`}>
        <Shown run={run} show={show} />
      </div>
    </section>
  );
}

/** If a view fails, the editor and the other views stay. */
function Shown({ run, show }: { run: Run; show: View["show"] }) {
  const [fault] = useErrorBoundary();
  return fault ? (
    <Problem error={{ message: `This view cannot show the result: ${fault.message}` }} />
  ) : (
    <>{show(run)}</>
  );
}

function whenAny(run: Run, view: ComponentChildren): ComponentChildren {
  if (run.store.count.value > 0) return view;
  const ending = run.ending.value;
  if (!ending) return <Loading label="Running…" />;
  if (ending.error) return null;
  return (
    <Empty icon={CircleSlash} title={ending.isCancelled ? "Cancelled" : "The result is empty"}>
      <p>
        {ending.isCancelled ? "What had been committed stays." : "It ran to its end, and returned no items."}
      </p>
    </Empty>
  );
}

function AsRows({ run, load }: { run: Run; load: RowsView }) {
  const view = useLoad(load, []);
  const rows = useMemo(() => rowsOf(run.store), [run.store.count.value]);
  return <Loaded from={view}>{({ default: Content }) => <Content rows={rows} />}</Loaded>;
}

function Status({ run: { ending, store, startedAt } }: { run: Run }) {
  const [now, setNow] = useState(startedAt);
  useEffect(() => {
    const timer = ending.value ? undefined : setInterval(() => setNow(performance.now()), 100);
    return () => clearInterval(timer);
  }, [ending.value]);
  const count = store.count.value;
  const parts = [
    ending.value?.isCancelled && "Cancelled",
    ending.value?.error ? "Failed" : formatCount(count, "item"),
    count > store.kept && `the first ${formatNumber(store.kept)} are kept`,
    formatDuration(ending.value?.milliseconds ?? now - startedAt),
  ];
  return (
    <span class="run-status" role="status" aria-busy={!ending.value}>
      {!ending.value && <span class="spinner" />}
      {parts.filter(Boolean).join(" · ")}
    </span>
  );
}
