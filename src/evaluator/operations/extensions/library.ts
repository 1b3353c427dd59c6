// Where a server's extensions are stored. The paths are MarkLogic's, which tools also write to directly.

/** A modules database. */
export interface Library {
  readonly database: string;
  readonly root: string;
}

export type ExtensionKind = "resource" | "transform";

/** Each language's file extension, and its media types: the first is the one that is sent. */
export const SOURCE_KINDS = [
  { format: "xquery", extension: "xqy", types: ["application/xquery", "application/vnd.marklogic-xdmp"] },
  {
    format: "javascript",
    extension: "sjs",
    types: ["application/vnd.marklogic-javascript", "application/javascript", "text/javascript"],
  },
  { format: "javascript", extension: "mjs", types: ["application/vnd.marklogic-js-module"] },
  { format: "xslt", extension: "xsl", types: ["application/xslt+xml"] },
] as const;

export type SourceKind = (typeof SOURCE_KINDS)[number];

export interface ExtensionName {
  readonly library: Library;
  readonly kind: ExtensionKind;
  readonly name: string;
}

export function directoryOfKind(kind: ExtensionKind): string {
  return `/marklogic.rest.${kind}/`;
}

/** Below the library's root. */
export function pathOf({ kind, name }: ExtensionName, { extension }: SourceKind): string {
  return `${directoryOfKind(kind)}${name}/assets/${kind}.${extension}`;
}

export function uriIn({ root }: Library, path: string): string {
  return root.replace(/\/$/, "") + path;
}

export function namespaceOfExtension({ kind, name }: ExtensionName): string {
  return `http://marklogic.com/rest-api/${kind}/${name}`;
}
