import { parseDouble, trimWhitespace } from "../../../model/atomic/lexical.ts";
import { formatDouble } from "../../../model/atomic/numbers.ts";
import { UntypedAtomic } from "../../../model/atomic/strings.ts";
import { tryCast } from "../../../model/cast.ts";
import { CoppiceError } from "../../../model/errors.ts";
import { FN_NAMESPACE } from "../../../model/namespaces.ts";
import { ATTRIBUTE, DOCUMENT, ELEMENT, TEXT } from "../../../model/nodes/kinds.ts";
import { localOf, namespaceOf } from "../../../model/nodes/names.ts";
import type { XNode } from "../../../model/nodes/node.ts";
import { quote } from "../../../model/types/describe.ts";
import { lexicalName } from "../../node-names.ts";
import { quoteJson } from "./escapes.ts";

const ATTRIBUTES = new Set(["key", "escaped", "escaped-key"]);

export function xmlToJson(node: XNode, indent: boolean): string {
  const roots = node.kind === DOCUMENT ? childElements(node) : [node];
  if (roots.length !== 1 || roots[0].kind !== ELEMENT) throw invalid(node, "must be one element");
  return jsonOf(roots[0], indent ? "\n" : "");
}

/** `margin` is a line break and the indentation of the element's line, or empty for no indentation. */
function jsonOf(element: XNode, margin: string): string {
  checkAttributes(element);
  const innerMargin = margin && `${margin}  `;
  const enclose = (open: string, parts: string[], close: string): string =>
    open + parts.map((part) => innerMargin + part).join(",") + (parts.length > 0 ? margin : "") + close;
  switch (namespaceOf(element.name) === FN_NAMESPACE && localOf(element.name)) {
    case "map":
      return enclose("{", entriesOf(element, innerMargin), "}");
    case "array":
      return enclose(
        "[",
        childElements(element).map((member) => jsonOf(member, innerMargin)),
        "]",
      );
    case "string":
      return quoteJson(textOf(element), flagOf(element, "escaped"));
    case "number":
      return numberOf(element);
    case "boolean":
      return String(booleanOf(element, textOf(element)));
    case "null":
      if (textOf(element) !== "") throw invalid(element, "must be empty");
      return "null";
    default:
      throw invalid(element, `is not one of the JSON elements in ${FN_NAMESPACE}`);
  }
}

function entriesOf(map: XNode, margin: string): string[] {
  const seen = new Set<unknown>();
  return childElements(map).map((entry) => {
    const key = entry.attributeValue("", "key");
    if (key === undefined) throw invalid(entry, "needs a key attribute");
    const quoted = quoteJson(key, flagOf(entry, "escaped-key"));
    const unescaped: unknown = quoted.includes("\\") ? JSON.parse(quoted) : key;
    if (seen.has(unescaped)) throw invalid(map, `repeats the key ${quoted}`);
    seen.add(unescaped);
    return `${quoted}:${margin && " "}${jsonOf(entry, margin)}`;
  });
}

function childElements(parent: XNode): XNode[] {
  const children = parent.children();
  if (children.some((child) => child.kind === TEXT && trimWhitespace(child.stringValue()) !== "")) {
    throw invalid(parent, "cannot hold text");
  }
  return children.filter((child) => child.kind === ELEMENT);
}

function textOf(element: XNode): string {
  const { table, row } = element;
  if (table.end(row) - table.firstChild(row) === 1 && table.kind(table.end(row) - 1) === TEXT)
    return element.stringValue();
  if (element.children().some((child) => child.kind === ELEMENT))
    throw invalid(element, "cannot hold elements");
  return element.stringValue();
}

function numberOf(element: XNode): string {
  const value = parseDouble(trimWhitespace(textOf(element)));
  if (value === undefined || !Number.isFinite(value)) throw invalid(element, "must hold a finite number");
  return formatDouble(value);
}

function booleanOf(element: XNode, text: string): boolean {
  const value = tryCast(new UntypedAtomic(text), "xs:boolean");
  if (typeof value !== "boolean") throw invalid(element, `has ${quote(text)} for a boolean`);
  return value;
}

function flagOf(element: XNode, name: string): boolean {
  const text = element.attributeValue("", name);
  return text !== undefined && booleanOf(element, text);
}

function checkAttributes(element: XNode): void {
  const { table, row } = element;
  const end = table.firstChild(row);
  for (let attribute = row + 1; attribute < end; attribute++) {
    if (table.kind(attribute) !== ATTRIBUTE) continue;
    const [namespace, local] = [namespaceOf(table.name(attribute)), localOf(table.name(attribute))];
    if (namespace === FN_NAMESPACE || (namespace === "" && !ATTRIBUTES.has(local))) {
      throw invalid(element, `cannot have the attribute ${local}`);
    }
  }
}

function invalid(node: XNode, problem: string): CoppiceError {
  const subject = node.kind === ELEMENT ? `<${lexicalName(node)}>` : "the input";
  return new CoppiceError("FOJS0006", `In fn:xml-to-json, ${subject} ${problem}`);
}
