import type { ComponentChildren } from "preact";
import { Scroller } from "./layout.tsx";

export interface Column<Row> {
  readonly title: string;
  /** `main` takes the spare width, and `actions` shows no title. */
  readonly kind?: "main" | "number" | "actions";
  /** Left out in a narrow window. */
  readonly isMinor?: boolean;
  readonly cell: (row: Row, index: number) => ComponentChildren;
}

interface TableProps<Row> {
  label: string;
  columns: readonly Column<Row>[];
  rows: readonly Row[];
  /** Keeps the focus on a row while others come and go. */
  keyOf?: (row: Row) => unknown;
}

export function Table<Row>({ label, columns, rows, keyOf }: TableProps<Row>) {
  return (
    <Scroller label={label}>
      <table>
        <thead>
          <tr>
            {columns.map(({ title, kind, isMinor }) => (
              <th class={kind} data-minor={isMinor}>
                {kind === "actions" ? <span class="unseen">{title}</span> : title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <tr key={keyOf?.(row)}>
              {columns.map(({ kind, cell, isMinor }) => (
                <td class={kind} data-minor={isMinor}>
                  {cell(row, index)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </Scroller>
  );
}
