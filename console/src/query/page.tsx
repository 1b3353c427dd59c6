import "./query.css";
import { History as HistoryIcon, Route, Sprout, Timer } from "lucide-preact";
import { useMemo, useState } from "preact/hooks";
import type { QueryLanguage } from "../api/query.ts";
import { assistance } from "../editor/assist.ts";
import { Editor } from "../editor/editor.tsx";
import { ITEM_VIEWS, Results, type View } from "../results/results.tsx";
import { DatabasePicker } from "../shell/database.tsx";
import { Button, Choice } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { RunButton } from "../ui/run-button.tsx";
import { Split } from "../ui/split.tsx";
import { History } from "./history.tsx";
import { PlanView } from "./plan-view.tsx";
import { ProfileView } from "./profile-view.tsx";
import { TabStrip } from "./tab-strip.tsx";
import { changeTab, currentTab, type QueryRun, runs, runTab, type Tab, tabs } from "./tabs.ts";
import { Examples, Welcome } from "./welcome.tsx";

const LANGUAGES: readonly { value: QueryLanguage; label: string }[] = [
  { value: "xquery", label: "XQuery" },
  { value: "javascript", label: "JavaScript" },
];

const HINTS = {
  xquery: "Write XQuery, such as (doc())[1 to 10]",
  javascript: "Write JavaScript, such as cts.uris()",
};

function viewsOf({ query }: QueryRun): View[] {
  return [
    ...ITEM_VIEWS,
    { value: "plan", label: "Plan", icon: Route, show: () => <PlanView query={query} /> },
    { value: "profile", label: "Profile", icon: Timer, show: () => <ProfileView query={query} /> },
  ];
}

export default function QueryPage() {
  const [dialog, setDialog] = useState<"history" | "examples">();
  const close = () => setDialog(undefined);
  const tab = currentTab.value;
  const run = runs.value[tab.id];
  return (
    <>
      <div class="bar page-bar query-bar">
        <h1 class="unseen">Query</h1>
        <TabStrip />
        <Button kind="quiet" icon={Sprout} aria-label="Examples" onClick={() => setDialog("examples")}>
          <span class="wide-only">Examples</span>
        </Button>
        <Button kind="quiet" icon={HistoryIcon} aria-label="History" onClick={() => setDialog("history")}>
          <span class="wide-only">History</span>
        </Button>
      </div>
      <Split>
        <>
          <div class="bar query-tools">
            <Choice
              label="Language"
              options={LANGUAGES}
              value={tab.language}
              onChange={(language) => changeTab(tab, { language })}
            />
            <DatabasePicker />
            <RunButton
              isRunning={run?.isRunning ?? false}
              onRun={() => runTab(currentTab.value)}
              onCancel={() => run?.cancel()}
            />
          </div>
          {/* Each tab keeps its editor, and so its cursor and what can be undone. */}
          {tabs.value.map((each) => (
            <TabEditor key={each.id} tab={each} isCurrent={each === tab} />
          ))}
        </>
        {run ? (
          <Results
            run={run}
            views={viewsOf(run)}
            view={tab.view}
            onView={(view) => changeTab(tab, { view })}
          />
        ) : (
          <Welcome />
        )}
      </Split>
      {dialog === "history" && <History onClose={close} />}
      {dialog === "examples" && (
        <Dialog title="Examples" onClose={close}>
          <Examples onOpened={close} />
        </Dialog>
      )}
    </>
  );
}

function TabEditor({ tab, isCurrent }: { tab: Tab; isCurrent: boolean }) {
  const run = runs.value[tab.id];
  const error = run?.query.code === tab.code ? run.ending.value?.error : undefined;
  const mark = useMemo(
    () => (error?.location?.uri === "<query>" ? { ...error.location, message: error.message } : undefined),
    [error],
  );
  return (
    <div class="pane" hidden={!isCurrent}>
      <Editor
        label="Query text"
        language={tab.language}
        value={tab.code}
        onChange={(text) => changeTab(tab, { code: text() })}
        hint={HINTS[tab.language]}
        mark={mark}
        extension={assistance(tab.language)}
        takesFocus={isCurrent}
      />
    </div>
  );
}
