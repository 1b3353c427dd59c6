import { ScrollText } from "lucide-preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { getLog, type LogEntry } from "../api/tasks.ts";
import { Choice } from "../ui/button.tsx";
import { SearchBox } from "../ui/form.tsx";
import { shorten } from "../ui/format.ts";
import { Card } from "../ui/layout.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { useLoad } from "../ui/use-load.ts";
import { useSettled } from "../ui/use-settled.ts";

const TAIL_LENGTH = 300;
const LEVELS = [
  { value: undefined, label: "All" },
  { value: "warning", label: "Warnings" },
  { value: "error", label: "Errors" },
];

export function Log() {
  const [level, setLevel] = useState<string>();
  const [typed, setTyped] = useState("");
  const text = useSettled(typed) || undefined;
  const readTail = useMemo(() => tailReader({ level, text }), [level, text]);
  const tail = useLoad(readTail, [readTail], 1000);
  const actions = (
    <>
      <Choice label="Level" options={LEVELS} value={level} onChange={setLevel} />
      <SearchBox label="Filter the log" value={typed} onInput={setTyped} />
    </>
  );
  return (
    <Card title="Log" actions={actions}>
      <div class="pane task-box">
        <Loaded from={tail}>
          {(entries) =>
            entries.length > 0 ? (
              <Lines entries={entries} />
            ) : (
              <Empty icon={ScrollText} title={level || text ? "No line matches" : "The log is empty"}>
                <p>
                  What <code>xdmp:log</code> writes appears here as it happens.
                </p>
              </Empty>
            )
          }
        </Loaded>
      </div>
    </Card>
  );
}

/** Each call reads what is new. If that fills the tail, it goes to the log's end instead of falling behind. */
function tailReader(filter: { level?: string; text?: string }) {
  let tail: readonly LogEntry[] = [];
  let after: string | undefined;
  return async (signal: AbortSignal) => {
    const read = (from?: string) => getLog({ ...filter, after: from, limit: TAIL_LENGTH }, signal);
    let page = await read(after);
    if (after !== undefined && page.entries.length === TAIL_LENGTH) [tail, page] = [[], await read()];
    after = page.next;
    if (page.entries.length > 0) tail = [...tail, ...page.entries].slice(-TAIL_LENGTH);
    return tail;
  };
}

/** Follows the end, and holds still while the user has scrolled up to read. */
function Lines({ entries }: { entries: readonly LogEntry[] }) {
  const box = useRef<HTMLDivElement>(null);
  const [held, setHeld] = useState<readonly LogEntry[]>();
  const shown = held ?? entries;
  useLayoutEffect(() => void (held || (box.current!.scrollTop = box.current!.scrollHeight)), [shown]);
  const onScroll = () => {
    const { scrollHeight, scrollTop, clientHeight } = box.current!;
    setHeld(scrollHeight - scrollTop - clientHeight > 20 ? shown : undefined);
  };
  const lines = useMemo(
    () =>
      shown.map((entry) => (
        <p key={entry}>
          <time class="muted" title={entry.time}>
            {entry.time.slice(11)}
          </time>
          <span
            class={
              entry.level === "warning"
                ? "warn"
                : /^(error|critical|alert|emergency)$/.test(entry.level)
                  ? "bad"
                  : "muted"
            }
          >
            {entry.level}
          </span>
          <span class="wrap">{shorten(entry.message, 4000)}</span>
        </p>
      )),
    [shown],
  );
  return (
    <div
      class="scroller log mono"
      ref={box}
      role="log"
      aria-label="Log lines"
      aria-live="off"
      tabIndex={0}
      onScroll={onScroll}
    >
      {lines}
    </div>
  );
}
