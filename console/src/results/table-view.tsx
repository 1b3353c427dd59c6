import { useMemo, useState } from "preact/hooks";
import { formatNumber, shorten } from "../ui/format.ts";
import { Pager } from "../ui/layout.tsx";
import { type Column, Table } from "../ui/table.tsx";
import { fieldsOf, type Row, type Rows } from "./records.ts";

const PAGE_SIZE = 100;

export function TableView({ rows }: { rows: Rows }) {
  const [page, setPage] = useState(0);
  const from = page * PAGE_SIZE;
  const to = Math.min(rows.total, from + PAGE_SIZE);
  const table = useMemo(() => {
    const shown = rows.slice(from, to);
    const columns: Column<Row>[] = [
      {
        title: "#",
        kind: "number",
        cell: (_, index) => <span class="muted">{formatNumber(from + index + 1)}</span>,
      },
      ...fieldsOf(shown).map(({ name, kind }) => ({
        title: name,
        kind: kind === "number" ? kind : undefined,
        cell: (row: Row) => shorten(row.get(name) ?? "", 120),
      })),
    ];
    return (
      <>
        <Table key={from} label="Rows" columns={columns} rows={shown} />
        {shown.length < to - from && (
          <p class="padded muted">
            The other items of this page are too large for a table. The tree has them.
          </p>
        )}
      </>
    );
  }, [from, to]);
  return (
    <div class="pane data-table">
      {table}
      <Pager page={page} size={PAGE_SIZE} total={rows.total} onChange={setPage} />
    </div>
  );
}
