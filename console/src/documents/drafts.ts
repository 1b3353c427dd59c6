// Edits that are not saved outlive a visit to another page, and the browser asks before it drops them.
import { useState } from "preact/hooks";
import { type Address, type Content, getContent, putContent } from "../api/documents.ts";
import { indented, LONGEST_PARSED, treeOf } from "../results/tree.ts";

interface Draft {
  text: () => string;
  /** What was stored when the editing began. */
  base: string | undefined;
}

const drafts = new Map<string, Draft>();

addEventListener("beforeunload", (event) => drafts.size > 0 && event.preventDefault());

export function useDraft(address: Address, { format, text: stored = "" }: Content) {
  const key = JSON.stringify(address);
  // Whitespace is no part of a JSON document, as it is of XML.
  const editable = () =>
    format === "json" && stored.length <= LONGEST_PARSED
      ? indented(treeOf({ format, value: stored }))
      : stored;
  const [isChanged, setChanged] = useState(drafts.has(key));
  const [draft] = useState((): Draft => drafts.get(key) ?? { text: editable, base: stored });
  const [start, setStart] = useState(() => ({ text: draft.text() }));
  const forget = () => (drafts.delete(key), setChanged(false));
  return {
    isChanged,
    /** What the editor begins with. It is a new object when the editor must start afresh. */
    start,
    change(text: () => string) {
      drafts.set(key, Object.assign(draft, { text }));
      setChanged(true);
    },
    discard() {
      forget();
      draft.base = stored;
      setStart({ text: editable() });
    },
    async save() {
      const { text, base } = draft;
      draft.base = (await getContent(address)).text;
      if (draft.base !== base)
        throw new Error("The document has changed since you opened it. Save again to overwrite that change.");
      await putContent({ ...address, format, replaces: true }, text());
      draft.base = (await getContent(address)).text;
      // What was typed meanwhile is still to be saved.
      if (draft.text === text) forget();
    },
  };
}
