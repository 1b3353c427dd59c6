import { ArrowRight, SquareTerminal } from "lucide-preact";
import { useState } from "preact/hooks";
import { browse } from "../api/documents.ts";
import { runQuery } from "../api/query.ts";
import { database } from "../shell/database.tsx";
import { Scroller } from "../ui/layout.tsx";
import { MODIFIER } from "../ui/run-button.tsx";
import { Empty, Loading, Problem } from "../ui/states.tsx";
import { useLoad } from "../ui/use-load.ts";
import { type Example, EXAMPLES } from "./examples/index.ts";
import { addTab, runTab } from "./tabs.ts";

const SHORTCUTS = [
  ["Run", `${MODIFIER} ↵`],
  ["Cancel", `${MODIFIER} .`],
  ["Complete a name", "Ctrl Space"],
  ["Find", `${MODIFIER} F`],
  ["Leave the editor", "Esc, Tab"],
];

/** Stands where the result will: the examples if the database is empty, and otherwise the keys. */
export function Welcome() {
  const { value, error } = useLoad(
    (signal) => browse({ database: database.value, limit: 0 }, signal),
    [database.value],
  );
  if (!value && !error) return <Loading />;
  if (value?.total !== 0) {
    return (
      <Empty icon={SquareTerminal} title="The result appears here">
        <dl class="facts shortcuts">
          {SHORTCUTS.map(([action, keys]) => [
            <dt>{action}</dt>,
            <dd>
              <kbd>{keys}</kbd>
            </dd>,
          ])}
        </dl>
      </Empty>
    );
  }
  return (
    <Scroller label="Welcome">
      <div class="welcome">
        <h2>Welcome to coppice</h2>
        <p class="muted">
          The database {database.value} is empty. Write a query, or start from an example: one click loads its
          data and runs it.
        </p>
        <Examples />
      </div>
    </Scroller>
  );
}

export function Examples({ onOpened }: { onOpened?: () => void }) {
  const [state, setState] = useState<{ loading?: Example; error?: Error }>({});
  const open = async (example: Example) => {
    const { title, data, code, view } = example;
    setState({ loading: example });
    try {
      const { error } = await runQuery(
        { code: data, language: "xquery", database: database.value },
        () => {},
      );
      if (error) throw error;
      onOpened?.();
      runTab(addTab({ name: title, code, view }));
    } catch (error) {
      setState({ error: error as Error });
    }
  };
  return (
    <div class="examples">
      {EXAMPLES.map((example) => (
        <button class="example" disabled={state.loading !== undefined} onClick={() => open(example)}>
          <span class={`state-icon ${example.tone}`}>
            <example.icon />
          </span>
          <span class="grow">
            <strong>{example.title}</strong>
            <span class="muted">{example.summary}</span>
          </span>
          {state.loading === example ? <span class="spinner" /> : <ArrowRight />}
        </button>
      ))}
      {state.error && <Problem error={state.error} />}
      <p class="caption">Their data is made up, and is stored in {database.value} under /examples/.</p>
    </div>
  );
}
