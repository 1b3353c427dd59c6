import { putContent, type Scope } from "../api/documents.ts";
import { navigate } from "../shell/router.ts";
import { Dialog } from "../ui/dialog.tsx";
import { Field, Form } from "../ui/form.tsx";

export function NewDocument({
  scope: { database, directory = "/", collection },
  onClose,
}: {
  scope: Scope;
  onClose: () => void;
}) {
  const create = async ({ uri }: Record<string, string>) => {
    const text = uri.endsWith(".json") ? "{}" : uri.endsWith(".xml") ? "<root/>" : "\n";
    await putContent({ database, uri, collection, format: "text", replaces: false }, text);
    onClose();
    navigate("documents", { uri });
  };
  return (
    <Dialog title="New document" onClose={onClose}>
      <Form action="Create" onSubmit={create}>
        <Field label="URI" hint="Its extension decides the format, as in .xml, .json or .txt.">
          <input
            name="uri"
            defaultValue={directory}
            required
            pattern=".*[^\/]"
            title="It needs a name after the last slash"
          />
        </Field>
      </Form>
    </Dialog>
  );
}
