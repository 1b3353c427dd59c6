import { FolderTree, Tag } from "lucide-preact";
import { useState } from "preact/hooks";
import { getCollections } from "../api/documents.ts";
import { linkTo } from "../shell/router.ts";
import { SearchBox } from "../ui/form.tsx";
import { formatNumber } from "../ui/format.ts";
import { useLoad } from "../ui/use-load.ts";
import { useSettled } from "../ui/use-settled.ts";

const MANY = 12;

export function Collections({ database, current }: { database: string; current?: string }) {
  const [text, setText] = useState("");
  const filter = useSettled(text);
  const { value, error } = useLoad((signal) => getCollections(database, filter, signal), [filter]);
  const { total = 0, collections = [] } = value ?? {};
  return (
    <nav class="collections" aria-label="Collections">
      <a href={linkTo("documents")} aria-current={current === undefined}>
        <FolderTree />
        By directory
      </a>
      <p class="caption wide-only">Collections</p>
      {(total > MANY || text || filter) && (
        <SearchBox label="Find a collection" value={text} onInput={setText} />
      )}
      {collections.map(({ name, documents }) => (
        <a href={linkTo("documents", { collection: name })} aria-current={name === current} title={name}>
          <Tag />
          <span class="grow clip">{name}</span>
          <small>{formatNumber(documents)}</small>
        </a>
      ))}
      {total > collections.length && <p class="muted">and {formatNumber(total - collections.length)} more</p>}
      {total === 0 && (
        <p class="muted wide-only">
          {error ? "They cannot be listed." : value ? "There are none." : "Loading…"}
        </p>
      )}
    </nav>
  );
}
