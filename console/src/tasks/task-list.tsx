import { Ban, Inbox, RotateCw } from "lucide-preact";
import { useState } from "preact/hooks";
import { listTasks, type Task } from "../api/tasks.ts";
import { Button, Choice, IconButton } from "../ui/button.tsx";
import { confirmFirst } from "../ui/dialog.tsx";
import { SearchBox } from "../ui/form.tsx";
import { Badge, Card } from "../ui/layout.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { type Column, Table } from "../ui/table.tsx";
import { attempt } from "../ui/toasts.tsx";
import { useCursors } from "../ui/use-cursors.tsx";
import { useLoad } from "../ui/use-load.ts";
import { useSettled } from "../ui/use-settled.ts";
import { change, hasFailed, moduleName, TONES } from "./actions.ts";

const PAGE_SIZE = 50;
const STATES = [undefined, "running", "queued", "delayed", "failed"].map((value) => ({
  value,
  label: value ? value[0].toUpperCase() + value.slice(1) : "All",
}));

const cancelAll = () =>
  confirmFirst({
    title: "Cancel all tasks?",
    text: "Every queued and delayed task is removed, and those that are running stop before they commit.",
    action: "Cancel all tasks",
    run: () => change("cancel", { all: true }),
  });

const forgetAll = () =>
  confirmFirst({
    title: "Forget all failed tasks?",
    text: "They cannot be retried afterwards. Their errors stay in the log.",
    action: "Forget them",
    run: () => change("purge", { all: true }),
  });

export function TaskList({ onInspect }: { onInspect: (id: number) => void }) {
  const [state, setState] = useState<string>();
  const [text, setText] = useState("");
  const module = useSettled(text.trim()) || undefined;
  const actions = (
    <>
      <Choice label="State" options={STATES} value={state} onChange={setState} />
      <SearchBox label="Module's file name" value={text} onInput={setText} />
      {state === "failed" ? (
        <>
          <Button onClick={() => attempt(() => change("retry", { all: true }))}>Retry all</Button>
          <Button onClick={forgetAll}>Forget all</Button>
        </>
      ) : (
        <Button onClick={cancelAll}>Cancel all</Button>
      )}
    </>
  );
  return (
    <Card title="Queue" actions={actions}>
      <div class="pane task-box">
        <Tasks key={`${state} ${module}`} filter={{ state, module }} onInspect={onInspect} />
      </div>
    </Card>
  );
}

function Tasks({
  filter,
  onInspect,
}: {
  filter: { state?: string; module?: string };
  onInspect: (id: number) => void;
}) {
  const { cursor, pager } = useCursors();
  const list = useLoad(
    (signal) => listTasks({ ...filter, after: cursor, limit: PAGE_SIZE }, signal),
    [cursor],
    1500,
  );
  const act = (how: "cancel" | "retry", { id }: Task) =>
    attempt(() => change(how, { ids: [id] }).finally(list.reload));
  const columns: Column<Task>[] = [
    {
      title: "Task",
      cell: ({ id }) => (
        <button class="link" aria-label={`Inspect task ${id}`} onClick={() => onInspect(id)}>
          {id}
        </button>
      ),
    },
    { title: "State", cell: ({ state }) => <Badge tone={TONES[state]}>{state}</Badge> },
    {
      title: "Module",
      kind: "main",
      cell: (task) => [
        <code>{moduleName(task.module)}</code>,
        " ",
        <span class="muted">{summaryOf(task)}</span>,
      ],
    },
    { title: "Priority", isMinor: true, cell: ({ priority }) => priority },
    { title: "Database", isMinor: true, cell: ({ database }) => database },
    {
      title: "Actions",
      kind: "actions",
      cell: (task) =>
        hasFailed(task) ? (
          <IconButton icon={RotateCw} label={`Retry task ${task.id}`} onClick={() => act("retry", task)} />
        ) : (
          <IconButton icon={Ban} label={`Cancel task ${task.id}`} onClick={() => act("cancel", task)} />
        ),
    },
  ];
  return (
    <Loaded from={list}>
      {({ tasks, next }) => (
        <>
          {tasks.length > 0 ? (
            <Table label="Queue" columns={columns} rows={tasks} keyOf={({ id }) => id} />
          ) : (
            <Empty icon={Inbox} title={next ? "None in this part of the queue" : "There are no such tasks"}>
              <p>
                <code>xdmp:spawn</code> queues a task, and it leaves this list when it is done.
              </p>
            </Empty>
          )}
          {pager(next)}
        </>
      )}
    </Loaded>
  );
}

function summaryOf({ error, variables }: Task): string {
  const summary = error
    ? `${error.code}: ${error.message}`
    : Object.entries(variables)
        .map(([name, items]) => `$${name} = ${items.slice(0, 5).join(", ")}`)
        .join("; ");
  return summary.slice(0, 300);
}
