import { SearchX } from "lucide-preact";
import { useState } from "preact/hooks";
import { type Hit, type Scope, search } from "../api/documents.ts";
import { formatCount } from "../ui/format.ts";
import { Pager } from "../ui/layout.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { Table } from "../ui/table.tsx";
import { useLoad } from "../ui/use-load.ts";
import { DocumentLink } from "./listing.tsx";

const PAGE_SIZE = 20;

export function Hits({ scope, words }: { scope: Scope; words: string }) {
  const [page, setPage] = useState(0);
  const found = useLoad(
    (signal) => search({ ...scope, q: words, start: page * PAGE_SIZE + 1, pageLength: PAGE_SIZE }, signal),
    [page],
  );
  return (
    <Loaded from={found}>
      {({ total, results }) =>
        total === 0 ? (
          <Empty icon={SearchX} title="No document matches">
            <p>A search finds whole words. It also takes "a phrase", OR, and -word to leave one out.</p>
          </Empty>
        ) : (
          <>
            <Table
              label="Matches"
              rows={results}
              columns={[{ title: formatCount(total, "match", "matches"), kind: "main", cell: Snippet }]}
            />
            <Pager page={page} size={PAGE_SIZE} total={total} onChange={setPage} />
          </>
        )
      }
    </Loaded>
  );
}

function Snippet({ uri, matches = [] }: Hit) {
  const textOf = ({ "match-text": parts }: (typeof matches)[number]) =>
    parts.map((part) => (typeof part === "string" ? part : <mark>{part.highlight}</mark>));
  return (
    <div class="hit">
      <DocumentLink uri={uri} />
      <p class="muted wrap">{matches.map((match, index) => [index > 0 && " … ", textOf(match)])}</p>
    </div>
  );
}
