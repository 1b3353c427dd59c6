export const FORMATS = ["xml", "json", "text", "binary"] as const;
export type Format = (typeof FORMATS)[number];

export interface Mimetype {
  readonly name: string;
  readonly extension: readonly string[];
  readonly format: Format;
}

const MIMETYPES: readonly (readonly [name: string, format: Format, extensions: string])[] = [
  ["application/xml", "xml", "xml xsd sch tei gml"],
  ["application/atom+xml", "xml", "atom"],
  ["application/docbook+xml", "xml", "dbk"],
  ["application/dita+xml", "xml", "dita ditamap"],
  ["application/gpx+xml", "xml", "gpx"],
  ["application/mathml+xml", "xml", "mml mathml"],
  ["application/rdf+xml", "xml", "rdf owl"],
  ["application/rss+xml", "xml", "rss"],
  ["application/vnd.google-earth.kml+xml", "xml", "kml"],
  ["application/wsdl+xml", "xml", "wsdl"],
  ["application/xhtml+xml", "xml", "xhtml xht"],
  ["application/xliff+xml", "xml", "xlf xliff"],
  ["application/xproc+xml", "xml", "xpl"],
  ["application/xslt+xml", "xml", "xsl xslt"],
  ["image/svg+xml", "xml", "svg"],
  ["application/json", "json", "json"],
  ["application/geo+json", "json", "geojson"],
  ["application/ld+json", "json", "jsonld"],
  ["application/javascript", "text", "js"],
  ["application/vnd.marklogic-javascript", "text", "sjs"],
  ["application/vnd.marklogic-js-module", "text", "mjs"],
  ["application/vnd.marklogic-xdmp", "text", "xqy xq xqm xqe xquery"],
  ["application/x-ndjson", "text", "jsonl ndjson"],
  ["application/xml-dtd", "text", "dtd"],
  ["text/css", "text", "css"],
  ["text/csv", "text", "csv"],
  ["text/html", "text", "html htm"],
  ["text/markdown", "text", "md"],
  ["text/plain", "text", "txt text log"],
  ["text/tab-separated-values", "text", "tsv"],
  ["application/gzip", "binary", "gz"],
  ["application/pdf", "binary", "pdf"],
  ["application/zip", "binary", "zip"],
  ["application/wasm", "binary", "wasm"],
  ["audio/mpeg", "binary", "mp3"],
  ["font/otf", "binary", "otf"],
  ["font/ttf", "binary", "ttf"],
  ["font/woff", "binary", "woff"],
  ["font/woff2", "binary", "woff2"],
  ["image/avif", "binary", "avif"],
  ["image/gif", "binary", "gif"],
  ["image/jpeg", "binary", "jpg jpeg"],
  ["image/png", "binary", "png"],
  ["image/webp", "binary", "webp"],
  ["image/x-icon", "binary", "ico"],
  ["video/mp4", "binary", "mp4"],
  ["video/webm", "binary", "webm"],
];

const UNKNOWN: Mimetype = { name: "application/x-unknown-content-type", extension: [], format: "binary" };

export const BUILT_IN_MIMETYPES: readonly Mimetype[] = MIMETYPES.map(([name, format, extensions]) => ({
  name,
  format,
  extension: extensions.split(" "),
}));

const BY_EXTENSION = new Map(
  BUILT_IN_MIMETYPES.flatMap((mimetype) => mimetype.extension.map((each) => [each, mimetype] as const)),
);

/** In lower case and without its dot; empty if there is none. */
export function extensionOf(uri: string): string {
  const dot = uri.lastIndexOf(".");
  return dot < 0 || uri.includes("/", dot) ? "" : uri.slice(dot + 1).toLowerCase();
}

/** Those that are configured come before the built-in ones. */
export function mimetypeOf(uri: string, configured: readonly Mimetype[] = []): Mimetype {
  const wanted = extensionOf(uri);
  const own = configured.find(({ extension }) => extension.some((each) => each.toLowerCase() === wanted));
  return own ?? BY_EXTENSION.get(wanted) ?? UNKNOWN;
}

export function formatOfUri(uri: string, configured?: readonly Mimetype[]): Format {
  return mimetypeOf(uri, configured).format;
}
