// Parameters travel as c:param documents, on ports like any other.
import { QName } from "../model/atomic/qname.ts";
import { CoppiceError } from "../model/errors.ts";
import { XPROC_NAMESPACE } from "../model/namespaces.ts";
import { childElements } from "../model/nodes/children.ts";
import type { XNode } from "../model/nodes/node.ts";
import { resolveName, stepName } from "./names.ts";
import {
  type Attribute,
  attributesOf,
  elementDocument,
  nameOf,
  namespacesOf,
  plainAttributes,
  rootElement,
} from "./trees.ts";

const PARAM = stepName("param");
const PARAM_SET = stepName("param-set");

export type Parameter = Attribute;

export function parameterDocument({ name, value }: Parameter): XNode {
  const attributes = plainAttributes({ name: name.local, namespace: name.namespace, value });
  return elementDocument({ name: PARAM, attributes });
}

export function parameterSet(parameters: readonly Parameter[]): XNode {
  return elementDocument({ name: PARAM_SET }, parameters.map(parameterDocument));
}

/** The last value of each name. */
export function readParameters(documents: readonly XNode[]): Parameter[] {
  const parameters = documents.map(rootElement).flatMap(membersOf).map(readParameter);
  return [...new Map(parameters.map((parameter) => [parameter.name.expanded, parameter])).values()];
}

function membersOf(element: XNode): XNode[] {
  if (!nameOf(element).equals(PARAM_SET)) return [element];
  checkAttributes(element, []);
  return childElements(element);
}

function readParameter(element: XNode): Parameter {
  if (!nameOf(element).equals(PARAM)) {
    throw new CoppiceError("XD0018", `A parameter must be a c:param element, not ${String(nameOf(element))}`);
  }
  checkAttributes(element, ["name", "namespace", "value"]);
  const [text, namespace, value] = ["name", "namespace", "value"].map((name) =>
    element.attributeValue("", name),
  );
  if (text === undefined || value === undefined)
    throw new CoppiceError("XD0014", "A c:param needs a name and a value");
  const written = resolveName(text, namespacesOf(element));
  if (namespace !== undefined && written.prefix !== "" && written.namespace !== namespace) {
    throw new CoppiceError("XD0025", `The parameter ${text} is not in the namespace ${namespace}`);
  }
  const name = new QName(namespace ?? written.namespace, written.local, written.prefix);
  return { name: checkParameterName(name), value };
}

export function checkParameterName(name: QName): QName {
  if (name.namespace !== XPROC_NAMESPACE) return name;
  throw new CoppiceError("XD0031", `The parameter ${name.local} cannot be in the XProc namespace`);
}

function checkAttributes(element: XNode, allowed: readonly string[]): void {
  for (const { name } of attributesOf(element)) {
    if (name.namespace !== "" || allowed.includes(name.local)) continue;
    throw new CoppiceError("XD0014", `${String(nameOf(element))} cannot have the attribute ${name.local}`);
  }
}
