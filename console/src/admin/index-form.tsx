import { useState } from "preact/hooks";
import type { Properties } from "../api/manage.ts";
import { Dialog } from "../ui/dialog.tsx";
import { Field, Form, Options } from "../ui/form.tsx";

interface IndexKind {
  readonly label: string;
  /** The names that it takes: the prefix of each in the Management API, and its label. */
  readonly names?: Readonly<Record<string, string>>;
  /** What it takes in place of names. */
  readonly text?: readonly [property: string, label: string];
}

const ELEMENT = "Element or JSON property";
const PAIR = { "parent-": "Parent", "latitude-": "Latitude", "longitude-": "Longitude" };
const PATH = ["path-expression", "Path"] as const;

/** By the database property that lists them. */
export const INDEX_KINDS: Readonly<Record<string, IndexKind>> = {
  "range-element-index": { label: "Range: element or property", names: { "": ELEMENT } },
  "range-element-attribute-index": {
    label: "Range: attribute",
    names: { "parent-": "Element", "": "Attribute" },
  },
  "range-path-index": { label: "Range: path", text: PATH },
  "range-field-index": { label: "Range: field", text: ["field-name", "Field"] },
  "geospatial-element-index": { label: "Points: element or property", names: { "": ELEMENT } },
  "geospatial-element-child-index": {
    label: "Points: child of an element",
    names: { "parent-": "Parent", "": "Child" },
  },
  "geospatial-element-pair-index": { label: "Points: pair of elements", names: PAIR },
  "geospatial-element-attribute-pair-index": { label: "Points: pair of attributes", names: PAIR },
  "geospatial-path-index": { label: "Points: path", text: PATH },
};

const SCALAR_TYPES =
  `string int long unsignedInt unsignedLong decimal float double dateTime date time gYearMonth gYear
  gMonth gDay dayTimeDuration yearMonthDuration anyURI`.split(/\s+/);
const SYSTEMS = ["wgs84", "etrs89", "raw"].flatMap((name) => [name, `${name}/double`]);

export function IndexForm({
  onAdd,
  onClose,
}: {
  onAdd: (property: string, entry: Properties) => Promise<void>;
  onClose: () => void;
}) {
  const [property, setProperty] = useState("range-element-index");
  const [type, setType] = useState("string");
  const { names = {}, text } = INDEX_KINDS[property];
  const isRange = property.startsWith("range-");
  return (
    <Dialog title="Add an index" onClose={onClose}>
      <Form action="Add" onSubmit={(entry) => onAdd(property, entry).then(onClose)} onCancel={onClose}>
        <Field label="Kind">
          <select value={property} onChange={(event) => setProperty(event.currentTarget.value)}>
            {Object.entries(INDEX_KINDS).map(([value, { label }]) => (
              <option value={value}>{label}</option>
            ))}
          </select>
        </Field>
        {Object.entries(names).map(([prefix, label]) => (
          <div class="form-row" key={prefix}>
            <Field label={label}>
              <input name={`${prefix}localname`} required />
            </Field>
            <Field label="Its namespace">
              <input name={`${prefix}namespace-uri`} placeholder="None" />
            </Field>
          </div>
        ))}
        {text && (
          <Field label={text[1]}>
            <input name={text[0]} required />
          </Field>
        )}
        <div class="form-row" key={isRange}>
          {isRange ? (
            <Field label="Type">
              <select
                name="scalar-type"
                value={type}
                onChange={(event) => setType(event.currentTarget.value)}
              >
                <Options values={SCALAR_TYPES} />
              </select>
            </Field>
          ) : (
            <Select label="Coordinate system" name="coordinate-system" values={SYSTEMS} />
          )}
          <Select label="Invalid values" name="invalid-values" values={["reject", "ignore"]} />
        </div>
        {isRange && type === "string" && (
          <Field label="Collation">
            <input name="collation" defaultValue="http://marklogic.com/collation/" />
          </Field>
        )}
        {!isRange && names !== PAIR && (
          <Select label="Point format" name="point-format" values={["point", "long-lat-point"]} />
        )}
      </Form>
    </Dialog>
  );
}

function Select({ label, name, values }: { label: string; name: string; values: readonly string[] }) {
  return (
    <Field label={label}>
      <select name={name}>
        <Options values={values} />
      </select>
    </Field>
  );
}
