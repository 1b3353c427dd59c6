import { BUILT_IN_MIMETYPES, type Format, type Mimetype } from "./mimetypes.ts";

/** A content type without its parameters, in lower case. */
export function mediaTypeOf(contentType: string): string {
  return contentType.split(";")[0].trim().toLowerCase();
}

/** Such as the charset of a content type. */
export function parameterOf(contentType: string, name: string): string | undefined {
  const match = new RegExp(`;\\s*${name}\\s*=\\s*(?:"([^"]*)"|([^;\\s]+))`, "i").exec(contentType);
  return match?.[1] ?? match?.[2];
}

export function isXmlType(contentType: string): boolean {
  return /^(application|text)\/xml$|\+xml$/.test(mediaTypeOf(contentType));
}

export function formatOfContentType(contentType: string, configured: readonly Mimetype[] = []): Format {
  const type = mediaTypeOf(contentType);
  const isIt = ({ name }: Mimetype): boolean => name === type;
  const known = configured.find(isIt) ?? BUILT_IN_MIMETYPES.find(isIt);
  if (known) return known.format;
  if (isXmlType(type)) return "xml";
  if (/[/+]json$/.test(type)) return "json";
  return type.startsWith("text/") || type === "application/x-www-form-urlencoded" ? "text" : "binary";
}
