import { Trash2 } from "lucide-preact";
import { create, remove } from "../api/manage.ts";
import { IconButton } from "../ui/button.tsx";
import { confirmFirst, Dialog } from "../ui/dialog.tsx";
import { Field, Form } from "../ui/form.tsx";
import { Table } from "../ui/table.tsx";

interface ConnectionsProps {
  all: readonly { name: string; system: string }[];
  onChange: () => void;
  onClose: () => void;
}

export function Connections({ all, onChange, onClose }: ConnectionsProps) {
  const add = async (fields: Record<string, string>) => {
    await create("connection", fields);
    onChange();
    onClose();
  };
  const askToRemove = (name: string) =>
    confirmFirst({
      title: `Remove the connection ${name}?`,
      text: "Jobs that name it will fail. The SQL database itself is not touched.",
      action: "Remove",
      run: () => remove("connection", name).then(onChange),
    });
  return (
    <Dialog title="Connections" onClose={onClose}>
      {all.length > 0 && (
        <div class="card">
          <Table
            label="Connections"
            rows={all}
            columns={[
              { title: "Name", kind: "main", cell: ({ name }) => name },
              { title: "System", cell: ({ system }) => system },
              {
                title: "Actions",
                kind: "actions",
                cell: ({ name }) => (
                  <IconButton icon={Trash2} label={`Remove ${name}`} onClick={() => askToRemove(name)} />
                ),
              },
            ]}
          />
        </div>
      )}
      <Form action="Add" onSubmit={add} onCancel={onClose}>
        <Field label="Name">
          <input name="connection-name" required />
        </Field>
        <Field
          label="URL"
          hint="It starts with postgres://, mysql://, sqlserver://, or sqlite: and an absolute path."
        >
          <input name="driver" placeholder="postgres://clerk@localhost/shop" required />
        </Field>
        <Field label="Password" hint="The server keeps it, and never shows it.">
          <input name="password" type="password" autocomplete="new-password" />
        </Field>
      </Form>
    </Dialog>
  );
}
