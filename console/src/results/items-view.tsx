import { Copy, Maximize2 } from "lucide-preact";
import { useMemo, useState } from "preact/hooks";
import type { Item } from "../api/query.ts";
import { Editor } from "../editor/editor.tsx";
import { linkTo } from "../shell/router.ts";
import { IconButton } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { formatCount, formatNumber } from "../ui/format.ts";
import { Pager, Scroller } from "../ui/layout.tsx";
import { attempt } from "../ui/toasts.tsx";
import type { ItemStore } from "./item-store.ts";
import { TreeView } from "./tree-view.tsx";
import { treesOf } from "./tree.ts";

const PAGE_SIZE = 100;
const LINES_TO_A_PAGE = 1500;

export function ItemsView({ store, database }: { store: ItemStore; database?: string }) {
  const [page, setPage] = useState(0);
  const [opened, setOpened] = useState<Item>();
  const from = page * PAGE_SIZE;
  const to = Math.min(store.count.value, store.kept, from + PAGE_SIZE);
  const list = useMemo(() => {
    const items = [...store.items(from, to)];
    return treesOf(items).map((tree, index) => {
      const item = items[index];
      return (
        <li>
          <span class="ordinal">{formatNumber(from + index + 1)}</span>
          <div class="tree grow">
            <About item={item} database={database} onOpen={() => setOpened(item)} />
            <TreeView tree={tree} room={LINES_TO_A_PAGE / (to - from)} />
          </div>
        </li>
      );
    });
  }, [store, from, to]);
  return (
    <>
      <Scroller key={page} label="Items">
        <ol class="items">{list}</ol>
      </Scroller>
      <Pager page={page} size={PAGE_SIZE} total={store.kept} onChange={setPage} />
      {opened && (
        <Dialog
          title={`${opened.type}, ${formatCount(opened.value.length, "character")}`}
          isWide
          onClose={() => setOpened(undefined)}
        >
          <div class="card item-text">
            <Editor
              label="The item"
              language={opened.format === "binary" ? "text" : opened.format}
              value={opened.value}
            />
          </div>
        </Dialog>
      )}
    </>
  );
}

function About({ item, database, onOpen }: { item: Item; database?: string; onOpen: () => void }) {
  const { type, uri, value } = item;
  const copy = () => attempt(() => navigator.clipboard.writeText(value).then(() => "Copied"));
  return (
    <span class="about">
      {uri !== undefined && (
        <a class="clip" href={linkTo("documents", { uri, database })}>
          {uri}
        </a>
      )}
      <span class="item-type clip">{type}</span>
      <span class="item-tools">
        <IconButton icon={Copy} label="Copy" onClick={copy} />
        <IconButton icon={Maximize2} label="Show all of its text" onClick={onOpen} />
      </span>
    </span>
  );
}
