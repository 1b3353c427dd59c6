import { Layers, Plus, Trash2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { create, type Database, getDatabases, remove, type Stand } from "../api/manage.ts";
import { linkTo, route } from "../shell/router.ts";
import { databaseNames } from "../shell/session.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { confirmFirst, Dialog } from "../ui/dialog.tsx";
import { Field, Form } from "../ui/form.tsx";
import { formatBytes, formatCount, formatNumber } from "../ui/format.ts";
import { Badge, Card, Page } from "../ui/layout.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { type Column, Table } from "../ui/table.tsx";
import { useLoad } from "../ui/use-load.ts";

/** The server refuses to delete these. */
const BUILT_IN = ["Documents", "Modules", "Schemas", "Security", "Triggers"];

export default function DatabasesPage() {
  const databases = useLoad(getDatabases, [], 2000);
  const [isCreating, setCreating] = useState(false);
  const chosen = route.value.parameters.name ?? databaseNames.value.default;
  const add = async (fields: Record<string, string>) => {
    await create("database", fields);
    setCreating(false);
    databases.reload();
  };
  const askToDelete = ({ name, documents }: Database) =>
    confirmFirst({
      title: `Delete the database ${name}?`,
      text: `Its ${formatCount(documents, "document")} and its indexes are deleted with it. This cannot be undone.`,
      action: "Delete",
      run: () => remove("database", name).then(databases.reload),
    });
  const columns: Column<Database>[] = [
    {
      title: "Name",
      kind: "main",
      cell: ({ name }) => (
        <a href={linkTo("databases", { name })}>{name === chosen ? <strong>{name}</strong> : name}</a>
      ),
    },
    { title: "Documents", kind: "number", cell: ({ documents }) => formatNumber(documents) },
    { title: "Size", kind: "number", cell: ({ bytes }) => formatBytes(bytes) },
    { title: "Stands", isMinor: true, kind: "number", cell: ({ stands }) => stands.length },
    { title: "Indexes", isMinor: true, kind: "number", cell: ({ indexes }) => indexes.length },
    {
      title: "Merges",
      isMinor: true,
      cell: ({ merges }) =>
        merges > 0 ? <Badge tone="busy">{merges} running</Badge> : <span class="muted">none running</span>,
    },
    {
      title: "Actions",
      kind: "actions",
      cell: (database) =>
        !BUILT_IN.includes(database.name) && (
          <IconButton icon={Trash2} label={`Delete ${database.name}`} onClick={() => askToDelete(database)} />
        ),
    },
  ];
  const actions = (
    <Button kind="primary" icon={Plus} onClick={() => setCreating(true)}>
      New database
    </Button>
  );
  return (
    <Page title="Databases" actions={actions}>
      <Loaded from={databases}>
        {(all) => (
          <>
            <div class="card">
              <Table label="All databases" columns={columns} rows={all} keyOf={({ name }) => name} />
            </div>
            {all.map((database) => database.name === chosen && <Stands database={database} />)}
          </>
        )}
      </Loaded>
      {isCreating && (
        <Dialog title="New database" onClose={() => setCreating(false)}>
          <Form action="Create" onSubmit={add}>
            <Field label="Name" hint="Letters, digits, dots, hyphens and underscores.">
              <input name="database-name" required />
            </Field>
          </Form>
        </Dialog>
      )}
    </Page>
  );
}

function Stands({ database: { name, stands, bytes: whole } }: { database: Database }) {
  const columns: Column<Stand>[] = [
    { title: "Stand", cell: ({ id }) => id },
    {
      title: "Share of the size",
      isMinor: true,
      kind: "main",
      cell: ({ bytes }) => (
        <progress class="share" aria-label="Share of the size" max={whole} value={bytes} />
      ),
    },
    { title: "Size", kind: "number", cell: ({ bytes }) => formatBytes(bytes) },
    { title: "Documents", kind: "number", cell: ({ documents }) => formatNumber(documents) },
    {
      title: "Old versions",
      isMinor: true,
      kind: "number",
      cell: ({ deletedDocuments }) => formatNumber(deletedDocuments),
    },
    {
      title: "State",
      cell: ({ merging }) => (
        <Badge tone={merging ? "busy" : "neutral"}>{merging ? "merging" : "at rest"}</Badge>
      ),
    },
  ];
  const about = (
    <span class="caption">Each commit writes a stand. Merges fold them together, and drop old versions.</span>
  );
  return (
    <Card title={`The stands of ${name}`} actions={about}>
      {stands.length > 0 ? (
        <Table label="Stands" columns={columns} rows={stands} />
      ) : (
        <Empty icon={Layers} title="It holds no documents" />
      )}
    </Card>
  );
}
