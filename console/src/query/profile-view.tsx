import { Timer } from "lucide-preact";
import { useState } from "preact/hooks";
import { getProfile, type LineTime, type Query } from "../api/query.ts";
import { Button } from "../ui/button.tsx";
import { shorten } from "../ui/format.ts";
import { Empty, Loaded } from "../ui/states.tsx";
import { type Column, Table } from "../ui/table.tsx";
import { useLoad } from "../ui/use-load.ts";

/** It waits to be asked, because the query may update. */
export function ProfileView({ query }: { query: Query }) {
  const [isAsked, setAsked] = useState(false);
  if (query.language !== "xquery") return <Empty icon={Timer} title="Only XQuery has a profile" />;
  if (isAsked) return <Profile query={query} />;
  return (
    <Empty icon={Timer} title="Time by line">
      <p>The profiler runs the query once more, with any updates that it makes.</p>
      <Button icon={Timer} onClick={() => setAsked(true)}>
        Run with the profiler
      </Button>
    </Empty>
  );
}

function Profile({ query }: { query: Query }) {
  const profile = useLoad((signal) => getProfile(query, signal), [query]);
  return (
    <Loaded from={profile}>
      {(lines) => <Table label="Profile" columns={columnsFor(lines, query)} rows={lines} />}
    </Loaded>
  );
}

function columnsFor(lines: readonly LineTime[], { code }: Query): Column<LineTime>[] {
  const total = lines.reduce((sum, { milliseconds }) => sum + milliseconds, 0);
  const own = code.split(/\r\n?|\n/);
  const textOf = ({ uri, line, text = "" }: LineTime) => (uri === "<query>" ? own[line - 1] : text);
  return [
    { title: "Milliseconds", kind: "number", cell: ({ milliseconds }) => milliseconds.toFixed(2) },
    {
      title: "Share",
      kind: "number",
      cell: ({ milliseconds }) => `${((100 * milliseconds) / total).toFixed(1)}%`,
    },
    { title: "Line", cell: ({ uri, line }) => (uri === "<query>" ? line : `${uri}:${line}`) },
    { title: "Code", kind: "main", cell: (time) => <code>{shorten(textOf(time).trim(), 200)}</code> },
  ];
}
