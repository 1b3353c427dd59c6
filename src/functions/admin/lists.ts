// For each property that is a list: a function that makes an entry, and those that add, delete and get entries.
import type { IndexProperty } from "../../database/config/index-properties.ts";
import { pluralOf } from "../../database/config/xml-form.ts";
import { CONFIG, EDITED } from "./core.ts";

const NAME = ["namespace-uri", "localname"];
const PARENT = ["parent-namespace-uri", "parent-localname"];
const ATTRIBUTE = ["attribute-namespace-uri", "attribute-localname", "attribute-value"];
const PAIR = [
  ...PARENT,
  ...["latitude", "longitude"].flatMap((part) => NAME.map((name) => `${part}-${name}`)),
];
const RANGE = ["collation", "range-value-positions"];
const GEOSPATIAL = ["coordinate-system", "range-value-positions"];
const NAMESPACE = ["prefix", "namespace-uri"];

/** The parameters of the function that makes each kind of entry. Those after a `|` can be left out. */
type Makers<List extends string = string> = Readonly<Record<List, readonly string[]>>;

const INDEXES: Makers<IndexProperty> = {
  "range-element-index": ["scalar-type", ...NAME, ...RANGE, "|", "invalid-values"],
  "range-element-attribute-index": ["scalar-type", ...PARENT, ...NAME, ...RANGE, "|", "invalid-values"],
  "range-path-index": ["database-id", "scalar-type", "path-expression", ...RANGE, "invalid-values"],
  "range-field-index": ["scalar-type", "field-name", ...RANGE, "|", "invalid-values"],
  "geospatial-element-index": [...NAME, ...GEOSPATIAL, "|", "point-format", "invalid-values"],
  "geospatial-element-child-index": [
    ...PARENT,
    ...NAME,
    ...GEOSPATIAL,
    "|",
    "point-format",
    "invalid-values",
  ],
  "geospatial-element-pair-index": [...PAIR, ...GEOSPATIAL, "|", "invalid-values"],
  "geospatial-element-attribute-pair-index": [...PAIR, ...GEOSPATIAL, "|", "invalid-values"],
  "geospatial-path-index": ["path-expression", ...GEOSPATIAL, "point-format", "invalid-values"],
};

const OF_DATABASE: Makers = {
  ...INDEXES,
  "path-namespace": NAMESPACE,
  "element-word-lexicon": [...NAME, "collation"],
  "element-attribute-word-lexicon": [...PARENT, ...NAME, "collation"],
  "element-word-query-through": NAME,
  "phrase-through": NAME,
  "phrase-around": NAME,
  "fragment-root": NAME,
  "fragment-parent": NAME,
};

const OF_FIELD: Makers = {
  "included-element": [...NAME, "weight", ...ATTRIBUTE],
  "excluded-element": [...NAME, "|", ...ATTRIBUTE],
};

const DEFAULTS: Readonly<Partial<Record<string, string>>> = {
  "point-format": "point",
  "invalid-values": "reject",
};

const FIELD = `${CONFIG}, $id as xs:integer, $name as xs:string`;

const EVENTS = `${CONFIG}, $id as xs:integer, $events as element(gr:event)*`;

const IRREGULAR = `
declare function admin:group-trace-event($name as xs:string) as element(gr:event) {
  <gr:event><gr:event-id>{ $name }</gr:event-id></gr:event>
};
declare function admin:group-get-trace-events(${CONFIG}, $id as xs:integer) as element(gr:event)* {
  admin:members(admin:with-id($config, "group", $id), "events") ! admin:group-trace-event(.)
};
declare function admin:group-add-trace-event(${EVENTS}) ${EDITED} {
  admin:add-to(admin:with-id($config, "group", $id), "events", $events ! <gr:event>{ string(gr:event-id) }</gr:event>)
};
declare function admin:group-delete-trace-event(${EVENTS}) ${EDITED} {
  admin:delete-from(admin:with-id($config, "group", $id), "events", $events ! <gr:event>{ string(gr:event-id) }</gr:event>)
};
declare function admin:database-word-lexicon($collation as xs:string) as element(db:word-lexicon) {
  <db:word-lexicon>{ $collation }</db:word-lexicon>
};
declare function admin:database-path-field($name as xs:string, $paths as element(db:field-path)+) as element(db:field) {
  <db:field>{ admin:database-field($name, false())/*, $paths }</db:field>
};
declare function admin:database-get-field(${FIELD}) as element(db:field) {
  admin:found(admin:database-get-fields($config, $id)[db:field-name = $name], "field", $name)
};
declare function admin:database-delete-field(${CONFIG}, $id as xs:integer, $names as xs:string*) ${EDITED} {
  admin:delete-from(admin:with-id($config, "database", $id), "fields", $names ! admin:database-get-field($config, $id, .))
};
declare %private function admin:edit-field($config, $id, $name, $list, $edit, $entries) {
  let $old := admin:database-get-field($config, $id, $name)
  let $new := admin:with-children($old, admin:child($old, $list, $edit(admin:members($old, $list), $entries)))
  return admin:set($old/../.., map { "fields": $old/../* ! (if (. is $old) then $new else .) })
};`;

export function listFunctions(): string {
  const makers = {
    ...OF_DATABASE,
    ...OF_FIELD,
    field: ["field-name", "include-root"],
    "field-path": ["path", "weight"],
  };
  return [
    ...Object.entries(makers).map(([list, parameters]) =>
      makersOf(`database-${list}`, `db:${list}`, parameters),
    ),
    ...[...Object.keys(OF_DATABASE), "word-lexicon"].map((list) =>
      editorsOf("database", "database", `db:${list}`),
    ),
    editorsOf("database", "database", "db:field", ["add"]),
    ...Object.keys(OF_FIELD).map(fieldEditorsOf),
    makersOf("group-namespace", "gr:namespace", NAMESPACE),
    editorsOf("group", "group", "gr:namespace"),
    editorsOf("appserver", "server", "gr:namespace"),
    IRREGULAR,
  ].join("");
}

function makersOf(name: string, element: string, marked: readonly string[]): string {
  const prefix = element.split(":")[0];
  const keys = marked.filter((key) => key !== "|");
  const required = marked.includes("|") ? marked.indexOf("|") : keys.length;
  const maker = (arity: number): string => {
    const parameters = keys.slice(0, arity).map((key) => `$${key} as xs:anyAtomicType?`);
    const children = keys.map((key, at) =>
      key === "database-id"
        ? ""
        : `<${prefix}:${key}>${at < arity ? `{ $${key} }` : (DEFAULTS[key] ?? "")}</${prefix}:${key}>`,
    );
    return `
declare function admin:${name}(${parameters.join(", ")}) as element(${element}) {
  <${element}>${children.join("")}</${element}>
};`;
  };
  return Array.from({ length: keys.length - required + 1 }, (_, extra) => maker(required + extra)).join("");
}

function editorsOf(
  stem: string,
  kind: string,
  element: string,
  verbs: readonly string[] = ["add", "delete"],
): string {
  const list = element.split(":")[1];
  const place = `admin:with-id($config, "${kind}", $id), "${pluralOf(list)}"`;
  const edits = verbs.map(
    (verb) => `
declare function admin:${stem}-${verb}-${list}(${CONFIG}, $id as xs:integer, $entries as element(${element})*) ${EDITED} {
  admin:${verb === "add" ? "add-to" : "delete-from"}(${place}, $entries)
};`,
  );
  return `${edits.join("")}
declare function admin:${stem}-get-${pluralOf(list)}(${CONFIG}, $id as xs:integer) as element(${element})* {
  admin:members(${place})
};`;
}

function fieldEditorsOf(list: string): string {
  const edits = Object.entries({ add: "adding", delete: "deleting" }).map(
    ([verb, edit]) => `
declare function admin:database-${verb}-field-${list}(${FIELD}, $entries as element(db:${list})*) ${EDITED} {
  admin:edit-field($config, $id, $name, "${pluralOf(list)}", admin:${edit}#2, $entries)
};`,
  );
  return `${edits.join("")}
declare function admin:database-get-field-${pluralOf(list)}(${FIELD}) as element(db:${list})* {
  admin:members(admin:database-get-field($config, $id, $name), "${pluralOf(list)}")
};`;
}
