import { CalendarClock } from "lucide-preact";
import { getProperties, putProperties } from "../api/manage.ts";
import { Field, Form, Options } from "../ui/form.tsx";
import { Badge, Card, Page } from "../ui/layout.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { type Column, Table } from "../ui/table.tsx";
import { notify } from "../ui/toasts.tsx";
import { useLoad } from "../ui/use-load.ts";

type Values = Readonly<Record<string, string | number | boolean>>;

interface Setting {
  readonly name: string;
  readonly label: string;
  readonly hint: string;
  /** Without them it is a whole number. */
  readonly choices?: readonly string[];
}

const NAME = "TaskServer";

const GROUPS: Readonly<Record<string, readonly Setting[]>> = {
  "Slots and limits": [
    { name: "threads", label: "Slots", hint: "For each priority, up to 256." },
    { name: "queue-size", label: "Queue size", hint: "Beyond it, a spawn fails." },
    { name: "default-time-limit", label: "Time limit", hint: "In seconds, for a task that sets none." },
    { name: "max-time-limit", label: "Longest time limit", hint: "The most that a task may ask for." },
  ],
  Log: [
    {
      name: "file-log-level",
      label: "Level",
      hint: "The least severe that is written.",
      choices: "emergency alert critical error warning notice info config debug fine finer finest".split(" "),
    },
    {
      name: "rotate-log-files",
      label: "New file",
      hint: "When the log starts afresh.",
      choices: "never daily monday friday saturday sunday monthly".split(" "),
    },
    { name: "keep-log-files", label: "Files to keep", hint: "Older ones are deleted." },
  ],
};

const SCHEDULE_COLUMNS: Column<Values>[] = [
  { title: "Module", kind: "main", cell: (task) => <code>{task["task-path"]}</code> },
  {
    title: "Repeats",
    cell: (task) =>
      `${task["task-type"]}${Number(task["task-period"]) > 1 ? `, every ${task["task-period"]}` : ""}`,
  },
  { title: "At", isMinor: true, cell: (task) => task["task-start-time"] },
  { title: "Database", isMinor: true, cell: (task) => task["task-database"] },
  {
    title: "State",
    cell: (task) => (task["task-enabled"] ? <Badge tone="good">on</Badge> : <Badge>off</Badge>),
  },
];

export default function TaskServerPage() {
  const properties = useLoad(
    (signal) => getProperties<Values & { "scheduled-task"?: Values[] }>("task-server", NAME, signal),
    [],
  );
  const save = (fields: Values) =>
    putProperties("task-server", NAME, fields).then(() => notify("Saved. It holds at once"));
  return (
    <Page title="Task server">
      <Loaded from={properties}>
        {({ "scheduled-task": scheduled = [], ...values }) => (
          <>
            {Object.entries(GROUPS).map(([title, settings]) => (
              <Card title={title}>
                <div class="padded">
                  <Form action="Save" onSubmit={save}>
                    <div class="form-row">
                      {settings.map((setting) => (
                        <SettingField setting={setting} value={String(values[setting.name])} />
                      ))}
                    </div>
                  </Form>
                </div>
              </Card>
            ))}
            <Card title="Scheduled tasks">
              {scheduled.length > 0 ? (
                <Table label="Scheduled tasks" columns={SCHEDULE_COLUMNS} rows={scheduled} />
              ) : (
                <Empty icon={CalendarClock} title="Nothing is scheduled">
                  <p>
                    <code>coppice config apply</code> adds them, from the list <code>scheduled-task</code>.
                  </p>
                </Empty>
              )}
            </Card>
          </>
        )}
      </Loaded>
    </Page>
  );
}

function SettingField({
  setting: { name, label, hint, choices },
  value,
}: {
  setting: Setting;
  value: string;
}) {
  return (
    <Field label={label} hint={hint}>
      {choices ? (
        <select name={name}>
          <Options values={choices} chosen={value} />
        </select>
      ) : (
        <input name={name} type="number" defaultValue={value} required />
      )}
    </Field>
  );
}
