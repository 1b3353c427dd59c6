import type { IndexProperty } from "../../database/config/index-properties.ts";

const NAME = ["namespace-uri", "localname"];
const PARENT = ["parent-namespace-uri", "parent-localname"];
const PAIR = [
  ...PARENT,
  ...["latitude", "longitude"].flatMap((part) => NAME.map((name) => `${part}-${name}`)),
];
const RANGE = ["collation", "range-value-positions"];
const GEOSPATIAL = ["coordinate-system", "range-value-positions"];

/** The parameters of the function that makes each kind of entry. Those after a `|` can be left out. */
const PARAMETERS: Readonly<Record<IndexProperty | "path-namespace", string[]>> = {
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
  "path-namespace": ["prefix", "namespace-uri"],
};

const DEFAULTS: Readonly<Record<string, string>> = { "point-format": "point", "invalid-values": "reject" };

const common = (): string => `xquery version "3.1";
module namespace admin = "http://marklogic.com/xdmp/admin";
declare namespace db = "http://marklogic.com/xdmp/database";
declare namespace xdmp = "http://marklogic.com/xdmp";
declare %private variable $admin:lists := ("${Object.keys(PARAMETERS).join('", "')}");

declare function admin:get-configuration() as element(configuration) {
  <configuration>{
    for $database in parse-json(xdmp:configuration())?*
    return <database id="{$database?id}" name="{$database?name}">{
      for $list in $admin:lists, $entry in $database?properties($list)?*
      return admin:entry($list, for $key in map:keys($entry) return [$key, $entry($key)])
    }</database>
  }</configuration>
};

declare function admin:save-configuration($config as element(configuration)) as empty-sequence() {
  xdmp:configure(serialize(array {
    for $database in $config/database[@changed]
    return map:merge((
      map { "database-name": string($database/@name) },
      for $list in $admin:lists
      return map { $list: array { $database/*[local-name() = $list] ! map:merge(* ! map { local-name(): string() }) } }
    ))
  }, map { "method": "json" }))
};

declare function admin:save-configuration-without-restart($config as element(configuration)) as xs:unsignedLong* {
  admin:save-configuration($config)
};

declare function admin:get-database-ids($config as element(configuration)) as xs:unsignedLong* {
  $config/database/@id ! xs:unsignedLong(.)
};

declare function admin:database-exists($config as element(configuration), $name as xs:string) as xs:boolean {
  $config/database/@name = $name
};

declare function admin:database-get-id($config as element(configuration), $name as xs:string) as xs:unsignedLong {
  xs:unsignedLong(admin:found($config/database[@name = $name], $name)/@id)
};

declare function admin:database-get-name($config as element(configuration), $id as xs:integer) as xs:string {
  string(admin:database($config, $id)/@name)
};

declare %private function admin:database($config, $id) {
  admin:found($config/database[@id = string($id)], $id)
};

declare %private function admin:found($database, $name) {
  if ($database) then $database else admin:fail("ADMIN-NOSUCHDATABASE", "There is no database " || $name)
};

declare %private function admin:fail($code, $message) {
  error(QName("", $code), $code, $message)
};

declare %private function admin:entry($list, $pairs) {
  element { "db:" || $list } { for $pair in $pairs return element { "db:" || $pair(1) } { $pair(2) } }
};

(: What tells one entry of a list from another. The root collation is the default. :)
declare %private function admin:key($entry) {
  string-join((
    local-name($entry),
    for $part in $entry/(* except (db:range-value-positions, db:invalid-values, db:collation))
    order by local-name($part)
    return string($part),
    $entry[db:scalar-type = "string"]/db:collation[. != ""][. != "http://marklogic.com/collation/"]
  ), " ")
};

declare %private function admin:add($config, $id, $entries) {
  let $old := admin:database($config, $id)/*
  let $duplicate := $entries[admin:key(.) = $old ! admin:key(.)][1]
  return
    if ($duplicate) then admin:fail("ADMIN-DUPLICATEITEM", "The database has this already: " || admin:key($duplicate))
    else admin:with-entries($config, $id, ($old, $entries))
};

declare %private function admin:delete($config, $id, $entries) {
  let $old := admin:database($config, $id)/*
  let $missing := $entries[not(admin:key(.) = $old ! admin:key(.))][1]
  return
    if ($missing) then admin:fail("ADMIN-NOSUCHITEM", "The database does not have this: " || admin:key($missing))
    else admin:with-entries($config, $id, $old[not(admin:key(.) = $entries ! admin:key(.))])
};

declare %private function admin:with-entries($config, $id, $entries) {
  <configuration>{
    $config/database ! (if (@id = string($id)) then <database changed="">{ @id, @name, $entries }</database> else .)
  }</configuration>
};
`;

/** The part of MarkLogic's admin library that reads, adds and removes indexes, if `path` names that library. */
export function adminLibrary(): string {
  const lists = Object.entries(PARAMETERS).map(([list, names]) => makersOf(list, names) + editorsOf(list));
  return common() + lists.join("");
}

function makersOf(list: string, marked: readonly string[]): string {
  const names = marked.filter((name) => name !== "|");
  const required = marked.includes("|") ? marked.indexOf("|") : names.length;
  const maker = (arity: number): string => {
    const parameters = names.slice(0, arity).map((name) => `$${name} as xs:anyAtomicType?`);
    const pairs = names.flatMap((name, at) =>
      name === "database-id" ? [] : `["${name}", ${at < arity ? `$${name}` : `"${DEFAULTS[name]}"`}]`,
    );
    return `
declare function admin:database-${list}(${parameters.join(", ")}) as element(db:${list}) {
  admin:entry("${list}", (${pairs.join(", ")}))
};`;
  };
  return Array.from({ length: names.length - required + 1 }, (_, extra) => maker(required + extra)).join("");
}

function editorsOf(list: string): string {
  const database = "$config as element(configuration), $id as xs:integer";
  const edits = ["add", "delete"].map(
    (verb) => `
declare function admin:database-${verb}-${list}(${database}, $entries as element(db:${list})*) as element(configuration) {
  admin:${verb}($config, $id, $entries)
};`,
  );
  return `${edits.join("")}
declare function admin:database-get-${list}${list.endsWith("x") ? "es" : "s"}(${database}) as element(db:${list})* {
  admin:database($config, $id)/db:${list}
};`;
}
