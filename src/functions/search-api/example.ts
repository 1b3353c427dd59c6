// A query by example, read from XML or JSON into one form.
import { childElements } from "../../model/nodes/children.ts";
import { ARRAY, BOOLEAN, ELEMENT, NULL, NUMBER, OBJECT } from "../../model/nodes/kinds.ts";
import { localOf, namespaceOf } from "../../model/nodes/names.ts";
import type { XNode } from "../../model/nodes/node.ts";
import { membersOf } from "./tag-json.ts";

export const QBE_NAMESPACE = "http://marklogic.com/appservices/querybyexample";

export interface Example {
  /** That of an operator or a flag starts with `$`. Criteria that are listed together have the name `$and`. */
  readonly name: string;
  readonly namespace: string;
  readonly isAttribute?: boolean;
  readonly children: readonly Example[];
  /** Absent where it has criteria instead. */
  readonly value?: { readonly text: string; readonly type: "string" | "number" | "boolean" | "null" };
}

export function exampleFromXml(node: XNode, isInOperator = false): Example {
  const namespace = namespaceOf(node.name);
  const isOurs = namespace === QBE_NAMESPACE || (isInOperator && node.kind !== ELEMENT);
  const name = (isOurs ? "$" : "") + localOf(node.name);
  const value = { text: node.stringValue(), type: "string" } as const;
  if (node.kind !== ELEMENT) return { name, namespace, isAttribute: true, children: [], value };
  const elements = childElements(node);
  const children = [...node.attributes(), ...elements].map((child) => exampleFromXml(child, isOurs));
  const hasValue = elements.length === 0 && (value.text.trim() !== "" || children.length === 0);
  return { name, namespace, children, value: hasValue ? value : undefined };
}

export function exampleFromJson(node: XNode, name: string): Example {
  const properties = (object: XNode): Example[] =>
    object.children().map((child) => exampleFromJson(child, localOf(child.name)));
  if (node.kind === OBJECT) return { name, namespace: "", children: properties(node) };
  if (node.kind === ARRAY) {
    const children = membersOf(node).flatMap((member): Example[] => {
      if (member.kind !== OBJECT)
        return [exampleFromJson(member, /^\$(?:word|value|eq|ne)$/.test(name) ? name : "$value")];
      const inside = properties(member);
      return inside.length === 1 ? inside : [{ name: "$and", namespace: "", children: inside }];
    });
    return { name, namespace: "", children };
  }
  const type =
    node.kind === NUMBER
      ? "number"
      : node.kind === BOOLEAN
        ? "boolean"
        : node.kind === NULL
          ? "null"
          : "string";
  return { name, namespace: "", children: [], value: { text: node.stringValue(), type } };
}
