import { resolveUri } from "../../model/uri.ts";
import { CODEPOINT_COLLATION, findCollation, ROOT_COLLATION } from "../../model/collation.ts";
import {
  ARRAY_NAMESPACE,
  FN_NAMESPACE,
  MARKLOGIC_PREFIXES,
  XQUERY_1_PREFIXES,
  XQUERY_3_PREFIXES,
} from "../../model/namespaces.ts";
import type { DecimalFormat } from "../../model/decimal-format.ts";
import type { QName } from "../../model/atomic/qname.ts";

export type Dialect = "1.0-ml" | "1.0" | "3.0" | "3.1";

/** By the names that options give. */
export const DIALECTS = {
  "app-server": undefined,
  "1.0-ml": "1.0-ml",
  "1.0": "1.0",
  "3.0": "3.0",
  "3.1": "3.1",
} as const;

/** From prefix to URI. The prefix "" gives the default namespace of elements and types. */
export type Namespaces = ReadonlyMap<string, string>;

/** A module has one. Inside a direct constructor that declares namespaces there is a copy with those added. */
export interface StaticContext {
  readonly dialect: Dialect;
  /** It has the namespace axis. */
  readonly isXPath?: boolean;
  readonly moduleUri: string | undefined;
  readonly namespaces: Namespaces;
  readonly defaultFunctionNamespace: string;
  readonly baseUri: string | undefined;
  /** The default collation's URI. */
  readonly collation: string;
  readonly preserveNamespaces: boolean;
  readonly inheritNamespaces: boolean;
  readonly preserveBoundarySpace: boolean;
  /** Absent unless declared. */
  readonly emptyGreatest?: boolean;
  readonly functionMapping: boolean;
  /** By `Q{uri}local`; the default format, if declared, is under "". */
  readonly decimalFormats: ReadonlyMap<string, DecimalFormat>;
  readonly options: readonly { readonly name: QName; readonly value: string }[];
}

/** What the caller settles before a module's prolog does. */
export interface ContextDefaults {
  readonly dialect?: Dialect;
  readonly isXPath?: boolean;
  readonly uri?: string;
  readonly baseUri?: string;
  readonly collation?: string;
  readonly namespaces?: Namespaces;
}

const PREDECLARED: Readonly<Record<Dialect, Namespaces>> = {
  "1.0-ml": new Map([...MARKLOGIC_PREFIXES, ["array", ARRAY_NAMESPACE]]),
  "1.0": XQUERY_1_PREFIXES,
  "3.0": XQUERY_3_PREFIXES,
  "3.1": XQUERY_3_PREFIXES,
};

const XPATH_PREFIXES: Namespaces = new Map(
  [...XQUERY_3_PREFIXES].filter(([prefix]) => prefix !== "err" && prefix !== "local"),
);

export function isDialect(version: string): version is Dialect {
  return Object.hasOwn(PREDECLARED, version);
}

export function initialContext(defaults: ContextDefaults): StaticContext {
  const { dialect = "1.0-ml", uri, namespaces, isXPath } = defaults;
  const predeclared = isXPath ? XPATH_PREFIXES : PREDECLARED[dialect];
  const isMarkLogic = dialect === "1.0-ml";
  return {
    dialect,
    isXPath,
    moduleUri: uri,
    namespaces: namespaces ? new Map([...predeclared, ...namespaces]) : predeclared,
    defaultFunctionNamespace: FN_NAMESPACE,
    baseUri: defaults.baseUri ?? uri,
    collation: defaults.collation ?? (isMarkLogic ? ROOT_COLLATION : CODEPOINT_COLLATION).uri,
    preserveNamespaces: true,
    inheritNamespaces: true,
    preserveBoundarySpace: false,
    emptyGreatest: undefined,
    functionMapping: isMarkLogic,
    decimalFormats: new Map(),
    options: [],
  };
}

/** The absolute URI of a collation, if it is supported. */
export function knownCollation(uri: string, baseUri: string | undefined): string | undefined {
  const absolute = resolveUri(uri, baseUri);
  return findCollation(absolute) && absolute;
}
