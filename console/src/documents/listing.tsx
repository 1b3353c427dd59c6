import { File, FileBraces, FileCode, FileUp, Folder, Trash2 } from "lucide-preact";
import { type Address, browse, deleteDocument, type Entry, type Scope } from "../api/documents.ts";
import { linkTo } from "../shell/router.ts";
import { IconButton } from "../ui/button.tsx";
import { confirmFirst } from "../ui/dialog.tsx";
import { formatCount, shorten } from "../ui/format.ts";
import { Badge } from "../ui/layout.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { type Column, Table } from "../ui/table.tsx";
import { useCursors } from "../ui/use-cursors.tsx";
import { useLoad } from "../ui/use-load.ts";

const PAGE_SIZE = 100;
const MOST_BADGES = 3;

export function Listing({ scope, onChange }: { scope: Scope; onChange: () => void }) {
  const { cursor, pager } = useCursors();
  const listing = useLoad((signal) => browse({ ...scope, from: cursor, limit: PAGE_SIZE }, signal), [cursor]);
  const columns = (total: number): Column<Entry>[] => [
    {
      title: formatCount(total, "document"),
      kind: "main",
      cell: (entry) => <Name entry={entry} within={scope.directory ?? ""} />,
    },
    {
      title: "Collections",
      isMinor: true,
      cell: (entry) =>
        "uri" in entry && (
          <span class="row">
            {entry.collections.slice(0, MOST_BADGES).map((name) => (
              <Badge>{shorten(name, 30)}</Badge>
            ))}
            {entry.collections.length > MOST_BADGES && (
              <span class="caption">+{entry.collections.length - MOST_BADGES}</span>
            )}
          </span>
        ),
    },
    {
      title: "Actions",
      kind: "actions",
      cell: (entry) =>
        "uri" in entry && (
          <IconButton
            icon={Trash2}
            label={`Delete ${entry.uri}`}
            onClick={() => askToDelete({ database: scope.database, uri: entry.uri }, onChange)}
          />
        ),
    },
  ];
  return (
    <Loaded from={listing}>
      {({ total, entries, next }) => (
        <>
          {entries.length > 0 ? (
            <Table key={cursor} label="Documents" columns={columns(total)} rows={entries} />
          ) : (
            <Empty icon={FileUp} title="There are no documents here">
              <p>
                Drop files or folders on this page to upload them. For a great many, use{" "}
                <code>coppice load</code>.
              </p>
            </Empty>
          )}
          {pager(next)}
        </>
      )}
    </Loaded>
  );
}

function Name({ entry, within }: { entry: Entry; within: string }) {
  if ("uri" in entry) return <DocumentLink uri={entry.uri} within={within} />;
  return (
    <a class="entry" href={linkTo("documents", { directory: entry.directory })}>
      <Folder class="good" />
      <span class="clip">{entry.directory.slice(within.length)}</span>
      <small class="muted">{formatCount(entry.documents, "document")}</small>
    </a>
  );
}

export function DocumentLink({ uri, within = "" }: { uri: string; within?: string }) {
  const Glyph = uri.endsWith(".json")
    ? FileBraces
    : /\.(xml|xqy|m?s?js|html?|xsl)$/.test(uri)
      ? FileCode
      : File;
  return (
    <a class="entry" href={linkTo("documents", { uri })}>
      <Glyph class="muted" />
      <span class="clip">{uri.slice(within.length) || uri}</span>
    </a>
  );
}

export function askToDelete(address: Address, onDeleted: () => void): void {
  confirmFirst({
    title: "Delete this document?",
    text: `${address.uri} is removed from ${address.database}. This cannot be undone.`,
    action: "Delete",
    run: () => deleteDocument(address).then(() => (onDeleted(), "Deleted")),
  });
}
