// A getter and a setter for each property that holds one value.
import { kindNamed } from "../../database/config/resources.ts";
import { CONFIG, EDITED } from "./core.ts";

/** `type` is an atomic type, or the kind of resource whose id the functions take. */
interface Setting {
  readonly key: string;
  /** In the functions' names, if that is not the key. */
  readonly name?: string;
  readonly type: string;
  /** What the getter returns for a property that is only kept, until it is set. */
  readonly fallback?: string;
}

const ATOMIC_TYPES: Readonly<Partial<Record<string, string>>> = {
  boolean: "xs:boolean",
  integer: "xs:unsignedInt",
  string: "xs:string",
};

const flags = (fallback: boolean, keys: string): Setting[] =>
  keys
    .trim()
    .split(/\s+/)
    .map((key) => ({ key, type: "xs:boolean", fallback: String(fallback) }));

/** Those that the kind's table lacks, or does not say enough about. */
const SETTINGS: Readonly<Record<string, readonly Setting[]>> = {
  database: [
    ...["security", "schema", "triggers"].map((role) => ({ key: `${role}-database`, type: "database" })),
    ...flags(
      true,
      `enabled uri-lexicon collection-lexicon word-searches reindexer-enable fast-phrase-searches
      fast-case-sensitive-searches fast-diacritic-sensitive-searches fast-element-word-searches fast-element-phrase-searches`,
    ),
    ...flags(
      false,
      `word-positions element-word-positions element-value-positions attribute-value-positions field-value-searches
      fast-element-character-searches fast-element-trailing-wildcard-searches maintain-last-modified triple-index`,
    ),
    { key: "directory-creation", type: "xs:string", fallback: "manual" },
    { key: "language", type: "xs:string", fallback: "en" },
    { key: "merge-timestamp", type: "xs:long", fallback: "0" },
  ],
  forest: [
    { key: "data-directory", type: "xs:string" },
    { key: "database", type: "database" },
    ...flags(true, "enabled failover-enable"),
  ],
  server: [
    { key: "content-database", name: "database", type: "database" },
    { key: "modules-database", type: "database" },
    { key: "default-user", type: "user" },
    { key: "server-type", name: "type", type: "xs:string" },
    { key: "collation", type: "xs:string", fallback: "http://marklogic.com/collation/" },
    { key: "default-xquery-version", type: "xs:string", fallback: "1.0-ml" },
  ],
  "task-server": [],
  group: [
    { key: "events-activated", name: "trace-events-activated", type: "xs:boolean", fallback: "false" },
    { key: "smtp-relay", type: "xs:string" },
    { key: "smtp-timeout", type: "xs:unsignedInt", fallback: "60" },
  ],
  host: [{ key: "group", type: "group" }],
};

/** MarkLogic's functions for these take ids that mean nothing here. */
const LEFT_OUT = ["privilege", "ssl-certificate-template", "group-name"];

const STEMS: Readonly<Partial<Record<string, string>>> = { server: "appserver", "task-server": "taskserver" };

export function settingFunctions(): string {
  return Object.entries(SETTINGS)
    .flatMap(([kind, listed]) =>
      [...plainSettings(kind, listed), ...listed].map((setting) => accessorsOf(kind, setting)),
    )
    .join("");
}

function plainSettings(kind: string, listed: readonly Setting[]): Setting[] {
  const { table, identity } = kindNamed(kind);
  const taken = [...identity, ...LEFT_OUT, ...listed.map(({ key }) => key)];
  return Object.entries(table).flatMap(([key, { schema }]) => {
    const type = ATOMIC_TYPES[schema?.type ?? ""];
    return type && !taken.includes(key) ? { key, type } : [];
  });
}

function accessorsOf(kind: string, { key, name = key, type, fallback = "" }: Setting): string {
  const stem = `admin:${STEMS[kind] ?? kind}`;
  const isId = !type.startsWith("xs:");
  // The task server is found by its group.
  const resource =
    kind === "task-server"
      ? `admin:with-id($config, "group", $id) ! admin:all($config, "${kind}")`
      : `admin:with-id($config, "${kind}", $id)`;
  const stored = `string((${resource}/*:${key}, "${fallback}")[1])`;
  return `
declare function ${stem}-get-${name}(${CONFIG}, $id as xs:integer) as ${isId ? "xs:unsignedLong" : type} {
  ${isId ? `admin:id-for($config, "${type}", ${stored})` : `${type}(${stored})`}
};
declare function ${stem}-set-${name}(${CONFIG}, $id as xs:integer, $value as xs:anyAtomicType) ${EDITED} {
  admin:set(${resource}, map { "${key}": ${isId ? `admin:name-for($config, "${type}", $value)` : "$value"} })
};`;
}
