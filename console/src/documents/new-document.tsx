import { exists, putContent, type Scope } from "../api/documents.ts";
import { navigate } from "../shell/router.ts";
import { Dialog } from "../ui/dialog.tsx";
import { Field, Form } from "../ui/form.tsx";

export function NewDocument({ scope: { database, directory = "/", collection }, onClose }: { scope: Scope; onClose: () => void }) {
  const create = async ({ uri }: Record<string, string>) => {
    if (await exists({ database, uri })) throw new Error(`There is a document at ${uri} already`);
    const [format, text] = uri.endsWith(".json") ? (["json", "{}"] as const) : uri.endsWith(".xml") ? (["xml", "<root/>"] as const) : (["text", "\n"] as const);
    await putContent({ database, uri, collection, format }, text);
    onClose();
    navigate("documents", { uri });
  };
  return (
    <Dialog title="New document" onClose={onClose}>
      <Form action="Create" onSubmit={create}>
        <Field label="URI" hint="It is XML if it ends in .xml, JSON if it ends in .json, and otherwise text.">
          <input name="uri" defaultValue={directory} required pattern=".*[^\/]" title="It needs a name after the last slash" />
        </Field>
      </Form>
    </Dialog>
  );
}
