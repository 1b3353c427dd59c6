// What the chart and the map share.
import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import { Options } from "../ui/form.tsx";
import { formatNumber } from "../ui/format.ts";
import { type Field, fieldsOf, type Row, type Rows } from "./records.ts";

const MOST_DRAWN = 5000;

export interface Sample {
  readonly rows: readonly Row[];
  readonly fields: readonly Field[];
  /** Says so if rows are left out. */
  readonly note: ComponentChildren;
}

export function useSample(all: Rows): Sample {
  const drawn = Math.min(all.total, MOST_DRAWN);
  const sample = useMemo(() => {
    const rows = all.slice(0, drawn);
    return { rows, fields: fieldsOf(rows) };
  }, [drawn]);
  const { length } = sample.rows;
  return {
    ...sample,
    note: length < all.total && <span class="caption">The first {formatNumber(length)} rows</span>,
  };
}

interface PickerProps {
  label: string;
  names: readonly string[];
  value: string;
  onChange: (name: string) => void;
}

export function FieldPicker({ label, names, value, onChange }: PickerProps) {
  return (
    <label class="row field-picker">
      <span class="caption">{label}</span>
      <select value={value} onChange={(event) => onChange(event.currentTarget.value)}>
        <Options values={names} />
      </select>
    </label>
  );
}

const LATITUDE = /(^|[.@:_-])lat(itude)?$/i;
const LONGITUDE = /(^|[.@:_-])(lon|lng|long|longitude)$/i;

export const isLatitude = ({ name, kind }: Field) => kind === "number" && LATITUDE.test(name);
export const isLongitude = ({ name, kind }: Field) => kind === "number" && LONGITUDE.test(name);

/** The numbers that say something other than where a thing is, or which it is. */
export function measuresOf(fields: readonly Field[]): string[] {
  return fields
    .filter((field) => field.kind === "number" && !isLatitude(field) && !isLongitude(field))
    .map(({ name }) => name)
    .filter((name) => !/(^|[.@_-])id$/i.test(name));
}
