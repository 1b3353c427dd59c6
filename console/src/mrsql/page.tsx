import "./mrsql.css";
import { signal } from "@preact/signals";
import { Eye, Plug, Sigma } from "lucide-preact";
import { useState } from "preact/hooks";
import { getConnections, parseExactly, previewRows, runJob } from "../api/mrsql.ts";
import { Editor } from "../editor/editor.tsx";
import { ITEM_VIEWS, Results } from "../results/results.tsx";
import { Run } from "../results/run.ts";
import { storedForUser } from "../shell/stored.ts";
import { Button } from "../ui/button.tsx";
import { Options } from "../ui/form.tsx";
import { Page } from "../ui/layout.tsx";
import { RunButton } from "../ui/run-button.tsx";
import { Split } from "../ui/split.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { useLoad } from "../ui/use-load.ts";
import { Connections } from "./connections.tsx";

const PREVIEW_ROWS = 50;
const PARTS = [
  {
    name: "query",
    title: "Query",
    language: "sql",
    about: "Runs read-only",
    hint: "select species, tonnes from loads",
  },
  {
    name: "params",
    title: "Parameters",
    language: "json",
    about: "Optional: a JSON array or object",
    hint: '["2026-01-01"]',
  },
  {
    name: "map",
    title: "Map",
    language: "javascript",
    about: "Optional: gets each row",
    hint: "row => emit(row.species, row.tonnes)",
  },
  {
    name: "reduce",
    title: "Reduce",
    language: "javascript",
    about: "Optional: gets what was emitted",
    hint: "(key, values) => values.length",
  },
] as const;

const draft = storedForUser("mrsql", { connection: "", query: "", params: "", map: "", reduce: "" });
const run = signal<Run | undefined>(undefined);
const view = signal("table");

export default function MrSqlPage() {
  const connections = useLoad(getConnections, []);
  const [isManaging, setManaging] = useState(false);
  const manage = (
    <Button icon={Plug} onClick={() => setManaging(true)}>
      Connections
    </Button>
  );
  return (
    <Page title="MR SQL" actions={manage} fills>
      <Loaded from={connections}>
        {(all) =>
          all.length > 0 ? (
            <Workbench names={all.map(({ name }) => name)} />
          ) : (
            <Empty icon={Sigma} title="Map and reduce over SQL">
              <p>
                A job reads rows from PostgreSQL, MySQL, SQLite or SQL Server, and gives them to your
                JavaScript. It needs a connection, which an administrator adds.
              </p>
              <Button kind="primary" onClick={() => setManaging(true)}>
                Add a connection
              </Button>
            </Empty>
          )
        }
      </Loaded>
      {isManaging && (
        <Connections
          all={connections.value ?? []}
          onChange={connections.reload}
          onClose={() => setManaging(false)}
        />
      )}
    </Page>
  );
}

function Workbench({ names }: { names: readonly string[] }) {
  const connection = names.includes(draft.value.connection) ? draft.value.connection : names[0];
  const edit = (change: Partial<typeof draft.value>) => (draft.value = { ...draft.value, ...change });
  const sql = () => {
    if (draft.value.query.trim() === "") throw new Error("Write a SQL query first");
    return { connection, query: draft.value.query, params: parameters(draft.value.params) };
  };
  const functions = () => ({
    map: draft.value.map.trim() || undefined,
    reduce: draft.value.reduce.trim() || undefined,
  });
  const start = () =>
    (run.value = new Run(async (onLines, signal) => runJob({ ...sql(), ...functions() }, onLines, signal)));
  const preview = () => {
    view.value = "table";
    run.value = new Run(async (onLines, signal) =>
      previewRows({ ...sql(), limit: PREVIEW_ROWS }, onLines, signal),
    );
  };
  const isRunning = run.value?.isRunning ?? false;
  return (
    <Split>
      <>
        <div class="bar">
          <span class="adorned">
            <Plug />
            <select
              aria-label="Connection"
              value={connection}
              onChange={(event) => edit({ connection: event.currentTarget.value })}
            >
              <Options values={names} />
            </select>
          </span>
          <span class="grow" />
          <Button
            icon={Eye}
            disabled={isRunning}
            title={`The first ${PREVIEW_ROWS} rows, before map`}
            onClick={preview}
          >
            Preview
          </Button>
          <RunButton isRunning={isRunning} onRun={start} onCancel={() => run.value?.cancel()} />
        </div>
        <div class="job">
          {PARTS.map(({ name, title, language, about, hint }) => (
            <div class={`pane job-${name}`}>
              <div class="row job-title">
                <h2 class="grow">{title}</h2>
                <span class="caption">{about}</span>
              </div>
              <Editor
                label={title}
                language={language}
                hint={`For example: ${hint}`}
                value={draft.value[name]}
                onChange={(text) => edit({ [name]: text() })}
              />
            </div>
          ))}
        </div>
      </>
      {run.value ? (
        <Results
          run={run.value}
          views={ITEM_VIEWS}
          view={view.value}
          onView={(chosen) => (view.value = chosen)}
        />
      ) : (
        <Empty icon={Sigma} title="The result appears here">
          <p>Preview shows the query's first rows. Run gives all of them to map and reduce.</p>
        </Empty>
      )}
    </Split>
  );
}

function parameters(text: string): unknown {
  try {
    return text.trim() ? parseExactly(text) : undefined;
  } catch (error) {
    throw new Error(`The parameters are not JSON: ${(error as Error).message}`, { cause: error });
  }
}
