import { CircleCheck } from "lucide-preact";
import { ApiError } from "../api/client.ts";
import { getTask, type Task, type TaskChoice } from "../api/tasks.ts";
import { Button } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { formatTime, shorten } from "../ui/format.ts";
import { Badge } from "../ui/layout.tsx";
import { Empty, Loaded, Problem } from "../ui/states.tsx";
import { attempt } from "../ui/toasts.tsx";
import { useLoad } from "../ui/use-load.ts";
import { change, hasFailed, moduleName, TONES } from "./actions.ts";

export function Inspector({ id, onClose }: { id: number; onClose: () => void }) {
  const task = useLoad((signal) => getTask(id, signal), [id], 1500);
  const isGone = task.error instanceof ApiError && task.error.status === 404;
  const button = (
    label: string,
    how: Parameters<typeof change>[0],
    choice: TaskChoice,
    kind?: "primary" | "danger",
  ) => (
    <Button kind={kind} onClick={() => (onClose(), attempt(() => change(how, choice)))}>
      {label}
    </Button>
  );
  return (
    <Dialog title={`Task ${id}`} onClose={onClose}>
      {isGone ? (
        <Empty icon={CircleCheck} title="It has left the queue">
          <p>It is done, or was cancelled.</p>
        </Empty>
      ) : (
        <Loaded from={task}>
          {(value) => (
            <>
              <Facts task={value} />
              {value.error && <Problem error={value.error} />}
              <div class="form-actions">
                {hasFailed(value)
                  ? [
                      button("Forget", "purge", { ids: [id] }),
                      button("Retry", "retry", { ids: [id] }, "primary"),
                    ]
                  : [
                      button("Cancel its whole job", "cancel", { job: value.job }),
                      button("Cancel the task", "cancel", { ids: [id] }, "danger"),
                    ]}
              </div>
            </>
          )}
        </Loaded>
      )}
    </Dialog>
  );
}

function Facts({ task: { state, priority, module, database, user, job, due, variables } }: { task: Task }) {
  const facts = [
    ["State", <Badge tone={TONES[state]}>{state}</Badge>],
    ["Module", <code>{moduleName(module)}</code>],
    ["Priority", priority],
    ["Database", database],
    ["User", user],
    ["Job", <code>{job}</code>],
    ["Due", due && formatTime(due)],
    ...Object.entries(variables).map(([name, items]) => [
      `$${shorten(name, 24)}`,
      <code>{shorten(items.join(", "), 2000) || "()"}</code>,
    ]),
  ];
  return <dl class="facts">{facts.map(([name, value]) => value && [<dt>{name}</dt>, <dd>{value}</dd>])}</dl>;
}
