import { Pencil } from "lucide-preact";
import { useState } from "preact/hooks";
import { type Address, type Content, getMetadata, putCollections } from "../api/documents.ts";
import { linkTo } from "../shell/router.ts";
import { IconButton } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { Field, Form } from "../ui/form.tsx";
import { formatBytes } from "../ui/format.ts";
import { Loaded } from "../ui/states.tsx";
import { useLoad } from "../ui/use-load.ts";

const FORMATS = { xml: "XML", json: "JSON", text: "Text", binary: "Binary" };

export function Details({ address, content }: { address: Address; content: Content }) {
  const metadata = useLoad((signal) => getMetadata(address, signal), []);
  const [isEditing, setEditing] = useState(false);
  const store = async ({ names }: Record<string, string>) => {
    await putCollections(
      address,
      names.split(/\r?\n/).filter((name) => name.trim() !== ""),
    );
    setEditing(false);
    metadata.reload();
  };
  return (
    <aside class="details" aria-label="Details" tabIndex={0}>
      <Loaded from={metadata}>
        {({ collections = [], permissions = [], quality = 0, metadataValues = {} }) => (
          <>
            <dl class="facts">
              {[
                ["Format", FORMATS[content.format]],
                ["Size", formatBytes(content.blob.size)],
                ["Quality", quality],
                ...Object.entries(metadataValues),
              ].map(([name, value]) => [<dt>{name}</dt>, <dd>{value}</dd>])}
            </dl>
            <section>
              <div class="row">
                <h2 class="grow">Collections</h2>
                <IconButton icon={Pencil} label="Change the collections" onClick={() => setEditing(true)} />
              </div>
              {collections.length === 0 && <p class="muted">It is in none.</p>}
              {collections.map((collection) => (
                <p>
                  <a href={linkTo("documents", { collection })}>{collection}</a>
                </p>
              ))}
            </section>
            <section>
              <h2>Permissions</h2>
              {permissions.length === 0 && <p class="muted">Only administrators can see it.</p>}
              {permissions.map(({ "role-name": role, capabilities }) => (
                <p>
                  {role} <span class="muted">{capabilities.join(", ")}</span>
                </p>
              ))}
            </section>
            {isEditing && (
              <Dialog title="Collections" onClose={() => setEditing(false)}>
                <Form action="Save" onSubmit={store}>
                  <Field label="Names" hint="One on each line.">
                    <textarea name="names" rows={5} defaultValue={collections.join("\n")} />
                  </Field>
                </Form>
              </Dialog>
            )}
          </>
        )}
      </Loaded>
    </aside>
  );
}
