import { History as HistoryIcon } from "lucide-preact";
import { useState } from "preact/hooks";
import { Button } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { SearchBox } from "../ui/form.tsx";
import { formatTime } from "../ui/format.ts";
import { Badge } from "../ui/layout.tsx";
import { Empty } from "../ui/states.tsx";
import { addTab, history } from "./tabs.ts";

export function History({ onClose }: { onClose: () => void }) {
  const [filter, setFilter] = useState("");
  const found = history.value.filter(({ code }) => code.toLowerCase().includes(filter.toLowerCase()));
  return (
    <Dialog title="History" isWide onClose={onClose}>
      <div class="row">
        <SearchBox label="Search the history" value={filter} onInput={setFilter} />
        <span class="grow" />
        <Button disabled={history.value.length === 0} onClick={() => (history.value = [])}>
          Forget all
        </Button>
      </div>
      {found.length === 0 && (
        <Empty icon={HistoryIcon} title={filter ? "No query matches" : "Nothing has been run"}>
          <p>This browser keeps the last hundred queries that you ran or closed.</p>
        </Empty>
      )}
      <ul class="history">
        {found.map(({ code, language, database, at }) => (
          <li>
            <button onClick={() => (onClose(), addTab({ code, language }))}>
              <span class="row caption">
                <Badge>{language === "xquery" ? "XQuery" : "JavaScript"}</Badge>
                <span class="grow clip">{database}</span>
                {formatTime(at)}
              </span>
              <code>{code.trim().slice(0, 500)}</code>
            </button>
          </li>
        ))}
      </ul>
    </Dialog>
  );
}
