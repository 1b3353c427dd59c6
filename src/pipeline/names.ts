import { splitQName, trimWhitespace } from "../model/atomic/lexical.ts";
import { QName } from "../model/atomic/qname.ts";
import { CoppiceError } from "../model/errors.ts";
import { XML_NAMESPACE, XMLNS_NAMESPACE, XPROC_NAMESPACE } from "../model/namespaces.ts";

export const STEP_NAMESPACE = "http://www.w3.org/ns/xproc-step";
export const XPROC_ERROR_NAMESPACE = "http://www.w3.org/ns/xproc-error";

/** From prefix to URI, with "" for the default namespace. */
export type Namespaces = ReadonlyMap<string, string>;

/** The prefixes that the types of the built-in steps are written with. */
export const STEP_PREFIXES: Namespaces = new Map([
  ["p", XPROC_NAMESPACE],
  ["ml", "http://xmlcalabash.com/ns/extensions/marklogic"],
  ["cx", "http://xmlcalabash.com/ns/extensions"],
]);

const RESERVED_PREFIXES: Namespaces = new Map([
  ["xml", XML_NAMESPACE],
  ["xmlns", XMLNS_NAMESPACE],
]);

export const XML_BASE = new QName(XML_NAMESPACE, "base", "xml");

/** A name of the step vocabulary, such as c:result. */
export function stepName(local: string): QName {
  return new QName(STEP_NAMESPACE, local, "c");
}

/** A name with no prefix is in no namespace, whatever the default one is. */
export function resolveName(text: string, namespaces: Namespaces): QName {
  const parts = splitQName(trimWhitespace(text));
  if (!parts) throw new CoppiceError("XD0028", `${JSON.stringify(text)} is not a valid name`);
  const [prefix, local] = parts;
  const namespace = prefix === "" ? "" : (RESERVED_PREFIXES.get(prefix) ?? namespaces.get(prefix));
  if (namespace === undefined) throw new CoppiceError("XD0015", `The prefix of ${text} is not declared`);
  return new QName(namespace, local, prefix);
}

/** A name whose prefix and namespace may be given apart from it. */
export function composeName(
  text: string,
  namespaces: Namespaces,
  prefix: string | undefined,
  namespace: string | undefined,
): QName {
  if (prefix === undefined && namespace === undefined) return resolveName(text, namespaces);
  if (namespace === undefined || text.includes(":")) {
    throw new CoppiceError(
      "XD0034",
      `Give ${text} a prefix of its own, or a namespace with or without a prefix`,
    );
  }
  const name = prefix ? `${prefix}:${text}` : text;
  const { local } = resolveName(name, new Map([[prefix ?? "", namespace]]));
  return new QName(namespace, local, namespace === "" ? "" : prefix);
}
