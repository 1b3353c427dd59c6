import "./tasks.css";
import { Pause, Play } from "lucide-preact";
import { useState } from "preact/hooks";
import { getStatus, setPaused, type TaskStatus } from "../api/tasks.ts";
import { Button } from "../ui/button.tsx";
import { formatCompact, formatNumber } from "../ui/format.ts";
import { Badge, Card, Page } from "../ui/layout.tsx";
import { Loaded } from "../ui/states.tsx";
import { Table } from "../ui/table.tsx";
import { attempt } from "../ui/toasts.tsx";
import { useLoad } from "../ui/use-load.ts";
import { Inspector } from "./inspector.tsx";
import { LaneCard } from "./lane.tsx";
import { Log } from "./log.tsx";
import { TaskList } from "./task-list.tsx";
import { record, Trends } from "./trends.tsx";

export default function TasksPage() {
  const status = useLoad((signal) => getStatus(signal).then(record), [], 1000);
  const [inspected, setInspected] = useState<number>();
  const paused = status.value?.paused;
  const actions = paused !== undefined && (
    <>
      <Badge tone={status.error ? "bad" : paused ? "warn" : "good"}>
        {status.error ? "Not connected" : paused ? "Paused: no task starts" : "Live"}
      </Badge>
      <Button
        icon={paused ? Play : Pause}
        kind={paused ? "primary" : "plain"}
        onClick={() => attempt(() => setPaused(!paused).then(status.reload))}
      >
        {paused ? "Resume" : "Pause"}
      </Button>
    </>
  );
  return (
    <Page title="Tasks" actions={actions}>
      <Loaded from={status}>
        {({ higher, normal, hosts = [] }) => (
          <>
            <div class="columns">
              <LaneCard priority="normal" lane={normal} onInspect={setInspected} />
              <LaneCard priority="higher" lane={higher} onInspect={setInspected} />
              <Trends />
            </div>
            {hosts.length > 1 && <Hosts hosts={hosts} />}
            <TaskList onInspect={setInspected} />
            <Log />
          </>
        )}
      </Loaded>
      {inspected !== undefined && <Inspector id={inspected} onClose={() => setInspected(undefined)} />}
    </Page>
  );
}

function Hosts({ hosts }: Required<Pick<TaskStatus, "hosts">>) {
  return (
    <Card title="Hosts">
      <Table
        label="Hosts"
        rows={hosts}
        columns={[
          {
            title: "Host",
            kind: "main",
            cell: ({ name }, index) => [name, " ", index === 0 && <Badge>this one</Badge>],
          },
          { title: "Running", kind: "number", cell: ({ running }) => formatNumber(running) },
          { title: "Tasks a second", kind: "number", cell: ({ rate }) => formatCompact(rate) },
        ]}
      />
    </Card>
  );
}
