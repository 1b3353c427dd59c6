import { useEffect, useRef, useState } from "preact/hooks";
import { putContent, type Scope } from "../api/documents.ts";
import { Dialog } from "../ui/dialog.tsx";
import { Field, Form } from "../ui/form.tsx";
import { formatBytes, formatCount, formatNumber } from "../ui/format.ts";
import { notify } from "../ui/toasts.tsx";
import type { Picked } from "./drop-zone.tsx";

const AT_ONCE = 4;
const MOST_LISTED = 20;

/** Stays open with the files that were refused, so that they can be sent again. */
export function UploadDialog({
  picked,
  scope,
  onClose,
}: {
  picked: readonly Picked[];
  scope: Scope;
  onClose: () => void;
}) {
  const [left, setLeft] = useState(picked);
  const [sent, setSent] = useState<number>();
  const isClosed = useRef(false);
  useEffect(() => () => void (isClosed.current = true), []);

  const upload = async ({ directory, collection, replace }: Record<string, string>) => {
    const refused = new Map<Picked, string>();
    const queue = left.values();
    let done = 0;
    const send = ({ path, file }: Picked) => {
      // The REST API refuses a new URI that has a space.
      const uri = (directory.replace(/[^/]$/, "$&/") + path.normalize()).replace(/\s/g, encodeURIComponent);
      return putContent(
        { database: scope.database, uri, collection: collection || undefined, replaces: Boolean(replace) },
        file,
      );
    };
    const work = async () => {
      for (const each of queue) {
        if (isClosed.current) return;
        await send(each).catch(({ message }: Error) => refused.set(each, `${each.path}: ${message}`));
        setSent(++done);
      }
    };
    setSent(0);
    await Promise.all(Array.from({ length: AT_ONCE }, work));
    if (done > refused.size) notify(`Uploaded ${formatCount(done - refused.size, "document")}`);
    if (refused.size === 0) return onClose();
    setLeft([...refused.keys()]);
    setSent(undefined);
    throw new Error(
      [
        `${formatCount(refused.size, "file was", "files were")} not stored.`,
        ...[...refused.values()].slice(0, MOST_LISTED),
      ].join("\n"),
    );
  };

  const bytes = left.reduce((sum, { file }) => sum + file.size, 0);
  return (
    <Dialog
      title={`Upload ${left.length === 1 ? left[0].path : formatCount(left.length, "file")}`}
      onClose={onClose}
    >
      <Form action="Upload" onSubmit={upload} onCancel={onClose}>
        <p class="muted">
          {formatBytes(bytes)} into {scope.database}. A file's extension decides its format.
        </p>
        <div class="form-row">
          <Field label="Directory">
            <input name="directory" defaultValue={scope.directory ?? "/"} />
          </Field>
          <Field label="Collection">
            <input name="collection" defaultValue={scope.collection ?? ""} placeholder="None" />
          </Field>
        </div>
        <label class="row">
          <input type="checkbox" name="replace" /> Replace documents that have the same URI
        </label>
        {sent !== undefined && (
          <div class="row caption">
            <progress class="grow" aria-label="Uploaded" max={left.length} value={sent} />
            {formatNumber(sent)} of {formatNumber(left.length)}
          </div>
        )}
      </Form>
    </Dialog>
  );
}
