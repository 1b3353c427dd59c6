// The steps that set attributes.
import { posix } from "node:path";
import { baseUri } from "../../functions/fn/accessors.ts";
import type { QName } from "../../model/atomic/qname.ts";
import { CoppiceError } from "../../model/errors.ts";
import { XMLNS_NAMESPACE, XPROC_NAMESPACE } from "../../model/namespaces.ts";
import { descendantElements } from "../../model/nodes/children.ts";
import { DOCUMENT, ELEMENT } from "../../model/nodes/kinds.ts";
import type { XNode } from "../../model/nodes/node.ts";
import { XML_BASE } from "../names.ts";
import { rewrite } from "../rewrite.ts";
import {
  type Attribute,
  attributesOf,
  rootElement,
  tagOf,
  withAttributes,
  withoutAttribute,
} from "../trees.ts";
import { stringOfAll } from "../xpath.ts";
import { nameOptions, ONE_TO_ONE, REQUIRED, type Step, type StepDefinition } from "./step.ts";

const INDEX_VARIABLE = `{${XPROC_NAMESPACE}}index`;

function setAttributes(step: Step, attributesFor: (element: XNode) => readonly Attribute[]): XNode {
  return step.edit([ELEMENT], (element, output) =>
    output.element(withAttributes(tagOf(element), attributesFor(element)), element),
  );
}

export function checkAttributeName(name: QName): QName {
  if (name.namespace !== XMLNS_NAMESPACE && (name.prefix || name.clarkName) !== "xmlns") return name;
  throw new CoppiceError("XC0059", `${String(name)} would declare a namespace, and cannot name an attribute`);
}

function labelElements(step: Step): XNode {
  const name = checkAttributeName(step.name("attribute"));
  const replaces = step.flag("replace");
  let index = 0;
  return setAttributes(step, (item) => {
    index++;
    if (!replaces && item.attributeValue(name.namespace, name.local) !== undefined) return [];
    const variables = new Map([[INDEX_VARIABLE, [index]]]);
    return [{ name, value: stringOfAll(step.evaluate("label", { item, variables })) }];
  });
}

function addXmlBase(step: Step): XNode {
  const [all, relative] = [step.flag("all"), step.flag("relative")];
  if (all && relative)
    throw new CoppiceError("XC0058", 'The options "all" and "relative" cannot both be true');
  return rewrite(step.source, descendantElements(step.source), (element, output) => {
    const parent = element.parent() as XNode;
    const [own = "", inherited] = [baseUri(element), parent.kind === DOCUMENT ? undefined : baseUri(parent)];
    const tag = withoutAttribute(tagOf(element), XML_BASE);
    const value = relative && inherited !== undefined ? relativeTo(inherited, own) : own;
    output.element(
      all || own !== inherited ? withAttributes(tag, [{ name: XML_BASE, value }]) : tag,
      element,
    );
  });
}

function relativeTo(base: string, uri: string): string {
  const [from, to] = [base, uri].map((each) => /^([^/]*\/\/[^/]*|[^/]*:)(\/[^?#]*\/|\/)([^/]*)$/.exec(each));
  if (!from || !to || from[1] !== to[1]) return uri;
  const folder = posix.relative(from[2], to[2]);
  return folder === "" ? to[3] || "./" : `${folder}/${to[3]}`;
}

export const attributeSteps: StepDefinition[] = [
  {
    type: "p:add-attribute",
    ...ONE_TO_ONE,
    options: { match: REQUIRED, ...nameOptions("attribute-name", "attribute"), "attribute-value": REQUIRED },
    run(step: Step): XNode {
      const name = checkAttributeName(step.name("attribute-name", "attribute"));
      return setAttributes(step, () => [{ name, value: step.text("attribute-value") }]);
    },
  },
  {
    type: "p:set-attributes",
    inputs: ["source", "attributes"],
    outputs: ["result"],
    options: { match: REQUIRED },
    run(step: Step): XNode {
      const attributes = attributesOf(rootElement(step.input("attributes")[0]));
      return setAttributes(step, () => attributes);
    },
  },
  {
    type: "p:label-elements",
    ...ONE_TO_ONE,
    options: {
      ...nameOptions("attribute"),
      attribute: "xml:id",
      label: 'concat("_",$p:index)',
      match: "*",
      replace: "true",
    },
    run: labelElements,
  },
  { type: "p:add-xml-base", ...ONE_TO_ONE, options: { all: "false", relative: "true" }, run: addXmlBase },
];
