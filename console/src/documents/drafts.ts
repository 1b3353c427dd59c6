// Edits that are not saved outlive a visit to another page, and the browser asks before it drops them.
import { useMemo, useState } from "preact/hooks";
import type { Address } from "../api/documents.ts";

const drafts = new Map<string, () => string>();

addEventListener("beforeunload", (event) => drafts.size > 0 && event.preventDefault());

export function useDraft({ database, uri }: Address, stored: string) {
  const key = JSON.stringify([database, uri]);
  const [isChanged, setChanged] = useState(drafts.has(key));
  const [edition, setEdition] = useState(0);
  const [saved, setSaved] = useState<string>();
  return {
    isChanged,
    /** Changes when the editor must start afresh. */
    edition,
    initial: useMemo(() => drafts.get(key)?.() ?? saved ?? stored, [edition, saved]),
    change(text: () => string) {
      drafts.set(key, text);
      setChanged(true);
    },
    discard() {
      drafts.delete(key);
      setChanged(false);
      setEdition(edition + 1);
    },
    async save(store: (text: string) => Promise<void>) {
      const draft = drafts.get(key)!;
      const text = draft();
      await store(text);
      // What was typed meanwhile is still to be saved.
      if (drafts.get(key) === draft) drafts.delete(key);
      setChanged(drafts.has(key));
      setSaved(text);
    },
  };
}
