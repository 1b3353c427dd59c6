// The rules for the names and values of constructed nodes.
import { collapseWhitespace, isNCName, splitQName, trimWhitespace } from "../../model/atomic/lexical.ts";
import { QName } from "../../model/atomic/qname.ts";
import { textOf } from "../../model/atomic/strings.ts";
import type { Atomic } from "../../model/item.ts";
import { XML_NAMESPACE, XMLNS_NAMESPACE } from "../../model/namespaces.ts";
import { nameId, prefixId } from "../../model/nodes/names.ts";
import { remembered } from "../../model/remembered.ts";
import { describeItem, quote } from "../../model/types/describe.ts";
import type { Namespaces } from "../syntax/static-context.ts";
import { fail } from "./errors.ts";

/** Whether no element or attribute may have the name. */
export function isReservedName({ prefix, namespace, local }: QName, isAttribute: boolean): boolean {
  if (prefix === "xmlns" || namespace === XMLNS_NAMESPACE) return true;
  if (isAttribute && prefix === "") return namespace === "" && local === "xmlns";
  return (prefix === "xml") !== (namespace === XML_NAMESPACE);
}

interface NameIds {
  readonly name: number;
  readonly prefix: number;
}

/** Gives the ids for the computed names of one constructor. */
export function nameResolver(namespaces: Namespaces, isAttribute: boolean): (value: Atomic) => NameIds {
  const idsOf = (value: Atomic): NameIds => {
    const name = nodeName(value, namespaces, isAttribute);
    return {
      name: nameId(name.namespace, name.local),
      prefix: prefixId(isAttribute ? attributePrefix(name) : name.prefix),
    };
  };
  const idsOfText = remembered(idsOf);
  return (value) => (typeof value === "string" ? idsOfText(value) : idsOf(value));
}

export function nodeName(value: Atomic, namespaces: Namespaces, isAttribute: boolean): QName {
  const name = value instanceof QName ? value : parseName(nameText(value), namespaces, isAttribute);
  if (isReservedName(name, isAttribute)) {
    fail(isAttribute ? "XQDY0044" : "XQDY0096", `The name ${quote(name.expanded)} is reserved`);
  }
  return name;
}

/** An attribute in a namespace needs a prefix. */
export function attributePrefix({ prefix, namespace }: QName): string {
  if (prefix !== "" || namespace === "") return prefix;
  return namespace === XML_NAMESPACE ? "xml" : "ns";
}

function parseName(text: string, namespaces: Namespaces, isAttribute: boolean): QName {
  const expanded = /^Q\{([^{}]*)\}(.*)$/s.exec(text);
  if (expanded && isNCName(expanded[2])) return new QName(collapseWhitespace(expanded[1]), expanded[2]);
  const [prefix, local] = splitQName(text) ?? fail("XQDY0074", `${quote(text)} is not a valid name`);
  if (prefix === "") return new QName(isAttribute ? "" : (namespaces.get("") ?? ""), local);
  const namespace =
    namespaces.get(prefix) || fail("XQDY0074", `The prefix of ${quote(text)} is not declared`);
  return new QName(namespace, local, prefix);
}

function nameText(value: Atomic): string {
  const text = typeof value === "object" && value.family === "anyURI" ? undefined : textOf(value);
  return trimWhitespace(text ?? fail("XPTY0004", `Expected a name, but got ${describeItem(value)}`));
}

export function instructionTarget(value: Atomic): string {
  const target = nameText(value);
  if (!isNCName(target))
    fail("XQDY0041", `${quote(target)} is not a valid target for a processing instruction`);
  if (target.toLowerCase() === "xml") fail("XQDY0064", `The target ${quote(target)} is reserved`);
  return target;
}

export function instructionText(text: string): string {
  if (text.includes("?>")) fail("XQDY0026", 'A processing instruction cannot contain "?>"');
  return text.replace(/^[ \t\r\n]+/, "");
}

export function commentText(text: string): string {
  if (text.includes("--") || text.endsWith("-"))
    fail("XQDY0072", 'A comment cannot contain "--" or end with "-"');
  return text;
}

/** The prefix of a namespace node that has this URI. */
export function namespacePrefix(value: Atomic | undefined, uri: string): string {
  const prefix = value === undefined ? "" : nameText(value);
  if (prefix !== "" && !isNCName(prefix)) fail("XQDY0074", `${quote(prefix)} is not a valid prefix`);
  if (uri === "" || isReservedName(new QName(uri, "", prefix), false)) {
    fail("XQDY0101", `The prefix ${quote(prefix)} cannot be bound to ${quote(uri)}`);
  }
  return prefix;
}
