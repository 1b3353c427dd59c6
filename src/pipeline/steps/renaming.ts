import { QName } from "../../model/atomic/qname.ts";
import { CoppiceError } from "../../model/errors.ts";
import { XML_NAMESPACE, XMLNS_NAMESPACE } from "../../model/namespaces.ts";
import { descendantElements } from "../../model/nodes/children.ts";
import { ATTRIBUTE, ELEMENT, PROCESSING_INSTRUCTION } from "../../model/nodes/kinds.ts";
import { nameId } from "../../model/nodes/names.ts";
import { compareNodes, type XNode } from "../../model/nodes/node.ts";
import { rewrite } from "../rewrite.ts";
import { nameOf, type Tag, tagOf, withAttributes, withoutAttribute } from "../trees.ts";
import { checkAttributeName } from "./attributes.ts";
import { nameOptions, ONE_TO_ONE, REQUIRED, type Step, type StepDefinition } from "./step.ts";

function rename(step: Step): XNode {
  const name = step.name("new-name", "new");
  // An attribute is renamed with its element, because it may take the place of another.
  const byOwner = new Map<number, { owner: XNode; matches: XNode[] }>();
  for (const match of step.matches([ELEMENT, ATTRIBUTE, PROCESSING_INSTRUCTION])) {
    const owner = match.kind === ATTRIBUTE ? (match.parent() as XNode) : match;
    const entry = byOwner.get(owner.row) ?? { owner, matches: [] };
    entry.matches.push(match);
    byOwner.set(owner.row, entry);
  }
  const owners = [...byOwner.values()].map(({ owner }) => owner).sort(compareNodes);
  return rewrite(step.source, owners, (node, output) => {
    if (node.kind === ELEMENT) {
      const matches = byOwner.get(node.row)?.matches ?? [];
      return output.element(
        matches.reduce<Tag>((tag, match) => renamed(tag, match, name), tagOf(node)),
        node,
      );
    }
    if (name.namespace !== "")
      throw new CoppiceError("XC0013", "A processing instruction cannot be in a namespace");
    output.builder.leaf(PROCESSING_INSTRUCTION, nameId("", name.local), node.stringValue());
  });
}

function renamed(tag: Tag, match: XNode, name: QName): Tag {
  if (match.kind === ELEMENT) return { ...tag, name };
  return withAttributes(withoutAttribute(tag, nameOf(match)), [
    { name: checkAttributeName(name), value: match.stringValue() },
  ]);
}

function renameNamespace(step: Step): XNode {
  const [from, to] = [step.text("from"), step.text("to")];
  const appliesTo = step.choice("apply-to", ["all", "elements", "attributes"]);
  if ([from, to].some((uri) => uri === XML_NAMESPACE || uri === XMLNS_NAMESPACE)) {
    throw new CoppiceError("XC0014", "The namespaces of xml and xmlns cannot be renamed from or to");
  }
  const move = (name: QName): QName =>
    name.namespace === from ? new QName(to, name.local, to === "" ? "" : name.prefix) : name;
  return rewrite(step.source, from === to ? [] : descendantElements(step.source), (element, output) => {
    const { name, attributes, namespaces } = tagOf(element);
    const tag = {
      name: appliesTo === "attributes" ? name : move(name),
      namespaces: new Map(
        [...namespaces].map(([prefix, uri]) => [prefix, uri === from && appliesTo === "all" ? to : uri]),
      ),
    };
    const moved =
      appliesTo === "elements" ? attributes : attributes.map((each) => ({ ...each, name: move(each.name) }));
    output.element(withAttributes(tag, moved), element);
  });
}

export const renamingSteps: StepDefinition[] = [
  {
    type: "p:rename",
    ...ONE_TO_ONE,
    options: { match: REQUIRED, ...nameOptions("new-name", "new") },
    run: rename,
  },
  {
    type: "p:namespace-rename",
    ...ONE_TO_ONE,
    options: { from: "", to: "", "apply-to": "all" },
    run: renameNamespace,
  },
];
