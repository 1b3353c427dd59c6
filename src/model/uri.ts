// References are resolved as RFC 3986 says. The URL class would also escape and normalize them.
interface UriParts {
  readonly scheme: string;
  readonly authority: string;
  readonly path: string;
  readonly query: string;
  readonly fragment: string;
}

const PARTS = /^([^:/?#]+:|)(\/\/[^/?#]*|)([^?#]*)(\?[^#]*|)(.*)$/s;
const SCHEME = /^[a-z][a-z0-9+.-]*:/i;

export function isAbsoluteUri(uri: string): boolean {
  return SCHEME.test(uri);
}

/** Checks what escaping could not mend: the scheme, each % and the number of #. */
export function isUriReference(uri: string): boolean {
  return (isAbsoluteUri(uri) || !/^[^/?#]*:/.test(uri)) && !/%(?![0-9a-f]{2})|#[^#]*#/i.test(uri);
}

/** The base may be relative too, as the URIs of documents and modules often are. */
export function resolveUri(reference: string, base: string | undefined): string {
  if (base === undefined || isAbsoluteUri(reference)) return reference;
  const { authority, path, query, fragment } = partsOf(reference);
  const from = partsOf(base);
  if (authority !== "") return from.scheme + authority + removeDotSegments(path) + query + fragment;
  const root = from.scheme + from.authority;
  if (path === "") return root + from.path + (query || from.query) + fragment;
  return root + removeDotSegments(path.startsWith("/") ? path : directoryOf(from) + path) + query + fragment;
}

/** Each part keeps its delimiter, and is empty if it is absent. */
function partsOf(uri: string): UriParts {
  const [, scheme = "", authority = "", path = "", query = "", fragment = ""] = PARTS.exec(uri) ?? [];
  return { scheme, authority, path, query, fragment };
}

function directoryOf({ authority, path }: UriParts): string {
  return authority !== "" && path === "" ? "/" : path.slice(0, path.lastIndexOf("/") + 1);
}

function removeDotSegments(path: string): string {
  const root = path.startsWith("/") ? "/" : "";
  const segments = path.slice(root.length).split("/");
  const kept: string[] = [];
  for (const segment of segments) {
    if (segment === "..") kept.pop();
    else if (segment !== ".") kept.push(segment);
  }
  if (segments.at(-1) === "." || segments.at(-1) === "..") kept.push("");
  return root + kept.join("/");
}
