import { ListTree, Plus, Trash2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { changeIndexes, getDatabase, type Index, type Properties } from "../api/manage.ts";
import { database, DatabasePicker } from "../shell/database.tsx";
import { Button, IconButton } from "../ui/button.tsx";
import { confirmFirst } from "../ui/dialog.tsx";
import { formatBytes } from "../ui/format.ts";
import { Badge, Page } from "../ui/layout.tsx";
import { Empty, Loaded, Problem } from "../ui/states.tsx";
import { type Column, Table } from "../ui/table.tsx";
import { useLoad } from "../ui/use-load.ts";
import { INDEX_KINDS, IndexForm } from "./index-form.tsx";

export default function IndexesPage() {
  const name = database.value;
  const state = useLoad((signal) => getDatabase(name, signal), [name], 700);
  const [isAdding, setAdding] = useState(false);
  const add = (property: string, entry: Properties) =>
    changeIndexes(name, property, (entries) => [...entries, entry]).then(state.reload);
  const askToDrop = ({ description, property, definition }: Index) =>
    confirmFirst({
      title: "Drop this index?",
      text: `Searches and lexicons that need the ${description} will fail until it is built again. No document is changed.`,
      action: "Drop",
      run: () =>
        changeIndexes(name, property, (entries) =>
          entries.filter((entry) => !isSame(entry, definition)),
        ).then(state.reload),
    });
  const columns: Column<Index>[] = [
    { title: "Index", kind: "main", cell: ({ description }) => description },
    { title: "Kind", isMinor: true, cell: ({ property }) => INDEX_KINDS[property]?.label ?? property },
    {
      title: "Invalid values",
      isMinor: true,
      cell: ({ definition }) => String(definition["invalid-values"]),
    },
    { title: "Size", isMinor: true, kind: "number", cell: ({ bytes }) => formatBytes(bytes) },
    {
      title: "State",
      cell: ({ built }) => (built < 1 ? <Building share={built} /> : <Badge tone="good">ready</Badge>),
    },
    {
      title: "Actions",
      kind: "actions",
      cell: (index) => (
        <IconButton icon={Trash2} label={`Drop the ${index.description}`} onClick={() => askToDrop(index)} />
      ),
    },
  ];
  const actions = (
    <>
      <DatabasePicker />
      <Button kind="primary" icon={Plus} onClick={() => setAdding(true)}>
        Add an index
      </Button>
    </>
  );
  return (
    <Page title="Indexes" actions={actions}>
      <Loaded from={state}>
        {({ indexes, withdrawn }) => (
          <>
            {withdrawn.map(({ code, message }) => (
              <Problem error={{ code, message: `An index was taken out again. ${message}` }} />
            ))}
            <div class="card">
              {indexes.length > 0 ? (
                <Table label="All indexes" columns={columns} rows={indexes} keyOf={({ id }) => id} />
              ) : (
                <Empty icon={ListTree} title={`${name} has no range or geospatial index`}>
                  <p>
                    Add one to compare, order and list values, or to search by place, without reading
                    documents.
                  </p>
                </Empty>
              )}
            </div>
            <p class="caption">
              Names, paths, values and words are always indexed. Reads and writes go on while an index is
              built.
            </p>
          </>
        )}
      </Loaded>
      {isAdding && <IndexForm onAdd={add} onClose={() => setAdding(false)} />}
    </Page>
  );
}

function Building({ share }: { share: number }) {
  return (
    <span class="row caption">
      <progress aria-label="Built" value={share} /> {Math.floor(share * 100)}%
    </span>
  );
}

function isSame(entry: Properties, other: Properties): boolean {
  return Object.keys(entry).every((key) => entry[key] === other[key]);
}
