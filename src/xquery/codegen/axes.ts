// Axis steps as loops over the rows of a node table.
import {
  firstOnAxis,
  isBareArray,
  isNameTestable,
  nextNamedArray,
  nextNamedChild,
  nextOnAxis,
  nextSibling,
  previousSibling,
  type RowAxis,
} from "../../model/nodes/axes.ts";
import {
  ARRAY,
  ATTRIBUTE,
  ELEMENT,
  isAttached,
  KIND_BITS,
  KIND_MASK,
  NAMESPACE,
  OBJECT,
  tagOf,
  TEXT,
} from "../../model/nodes/kinds.ts";
import { LARGE_SUBTREE, namedRows } from "../../model/nodes/table-lists.ts";
import { nameId } from "../../model/nodes/names.ts";
import type { NodeType } from "../../model/sequence-type.ts";
import { matchesNode } from "../../model/types/match.ts";
import { usesNamespaceAxis } from "../inference/namespace-axis.ts";
import { isElement } from "../inference/static-type.ts";
import { namespaceNodes, nodesAbove } from "../runtime/namespace-nodes.ts";
import { hasName, matchesWildcard } from "../runtime/paths.ts";
import type { Axis, NodeTest } from "../syntax/tree.ts";
import type { Code } from "./code.ts";
import { forEachHeld, heldArray } from "./held.ts";
import type { Scope } from "./scope.ts";
import { asRow, type Row, type Value } from "./value.ts";

/** The axes that are walked most often, with no choice of axis at each step. */
const OWN_STEPS: Partial<Record<RowAxis, typeof nextSibling>> = {
  "following-sibling": nextSibling,
  "preceding-sibling": previousSibling,
};
const UPWARD_AXES: readonly Axis[] = ["parent", "ancestor", "ancestor-or-self"];

interface Walk {
  readonly code: Code;
  readonly table: string;
  /** The table's column of tags. */
  readonly tags: string;
  readonly origin: string;
  readonly test: NodeTest;
  /** The origin is known to be an element, so there is no JSON on any axis. */
  readonly inXml: boolean;
  visit(row: string): void;
}

/** Visits the nodes that pass the test, in the order of the axis. */
export function walkAxis(
  scope: Scope,
  node: Value,
  axis: Exclude<Axis, "property">,
  test: NodeTest,
  visit: (row: Row) => void,
): void {
  const { code } = scope;
  const table = code.reuse(asRow(node).table);
  const origin = code.reuse(asRow(node).row);
  if (axis === "namespace") return walkNamespaces(code, { table, row: origin }, test, visit);
  if (
    UPWARD_AXES.includes(axis) &&
    !isElement(node.type) &&
    usesNamespaceAxis(scope.unit.options.statement)
  ) {
    const above = code.define(code.call(nodesAbove, code.constant(axis), table, origin));
    return forEachHeld(code, heldArray(above, { kind: "node" }), (each) =>
      walkAxis(scope, each, "self", test, visit),
    );
  }
  const inXml = isElement(node.type) || (test.kind === "name" && Boolean(test.namespace));
  const tags = code.define(`${table}.tags`);
  const walk = { code, table, tags, origin, test, inXml, visit: (row: string) => visit({ table, row }) };
  if (axis === "child") walkChildren(walk);
  else if (axis === "attribute") walkAttributes(walk);
  else if (axis === "descendant" || axis === "descendant-or-self")
    walkDescendants(walk, axis !== "descendant");
  else walkOtherAxis(walk, axis);
}

function walkChildren(walk: Walk): void {
  const { code, table, tags, origin } = walk;
  const sizes = code.define(`${table}.sizes`);
  const end = code.define(`${origin} + ${sizes}[${origin}]`);
  const row = code.name("index");
  const nextInJson = walk.inXml ? undefined : jsonStepFor(walk.test);
  const sibling = `${row} + ${sizes}[${row}]`;
  const listsMembers =
    nextInJson && isAnyName(walk.test) ? code.define(code.call(isBareArray, table, origin)) : "false";
  const next = nextInJson
    ? `(${tags}[${row}] & ${KIND_MASK}) <= ${NAMESPACE} || ${listsMembers} ? ${sibling} : ${code.call(nextInJson, table, row)}`
    : sibling;
  code.loop(`for (let ${row} = ${origin} + 1; ${row} < ${end}; ${row} = ${next})`, () =>
    code.when(`${matchesUnattached(walk, row)} || ${listsMembers}`, () => walk.visit(row)),
  );
}

function isAnyName(test: NodeTest): boolean {
  return test.kind === "name" && test.namespace === undefined && test.local === undefined;
}

/** A test that names a JSON property looks through the root object. */
function jsonStepFor(test: NodeTest): typeof nextNamedChild | undefined {
  if (test.kind === "name") return nextNamedChild;
  if (test.name === undefined) return undefined;
  if (test.nodeKind === undefined || test.nodeKind === ARRAY) return nextNamedArray;
  return test.nodeKind === TEXT || test.nodeKind >= OBJECT ? nextNamedChild : undefined;
}

function walkDescendants(walk: Walk, includesSelf: boolean): void {
  const { code, table, origin } = walk;
  const end = code.define(`${table}.end(${origin})`);
  forEachCandidate(walk, includesSelf ? origin : `${origin} + 1`, end, (row) => {
    const below = matchesUnattached(walk, row);
    const canBeSelf = includesSelf && walk.test.kind !== "name";
    code.when(canBeSelf ? `${row} === ${origin} ? ${matches(walk, row)} : ${below}` : below, () =>
      walk.visit(row),
    );
  });
}

/** The rows in the range; in a large subtree, only those that have the name wanted. */
function forEachCandidate(
  { code, table, test }: Walk,
  start: string,
  end: string,
  visit: (row: string) => void,
): void {
  const name = exactName(test);
  if (name === undefined) return code.count(start, end, visit);
  const listed = code.call(namedRows, table, String(name), start, end);
  const rows = code.define(`${end} - (${start}) > ${LARGE_SUBTREE} ? ${listed} : undefined`);
  code.count(`${rows} ? 0 : ${start}`, code.define(`${rows} ? ${rows}.length : ${end}`), (index) =>
    visit(code.define(`${rows} ? ${rows}[${index}] : ${index}`)),
  );
}

function walkAttributes(walk: Walk): void {
  const { code, table, tags, origin, test } = walk;
  code.count(`${origin} + 1`, code.define(`${table}.firstChild(${origin})`), (row) => {
    const passes = test.kind === "name" ? nameTest(code, hasName, { table, row }, test) : matches(walk, row);
    code.when(`(${tags}[${row}] & ${KIND_MASK}) === ${ATTRIBUTE} && ${passes}`, () => walk.visit(row));
  });
}

function walkOtherAxis(walk: Walk, axis: RowAxis): void {
  const { code, table, origin } = walk;
  if (axis === "self" || axis === "parent") {
    const row = axis === "self" ? origin : code.define(`${table}.parent(${origin})`);
    return code.when(`${row} >= 0 && ${matches(walk, row)}`, () => walk.visit(row));
  }
  const row = code.name("index");
  const own = OWN_STEPS[axis];
  const first = own
    ? code.call(own, table, origin)
    : code.call(firstOnAxis, code.constant(axis), table, origin);
  const next = own
    ? code.call(own, table, row)
    : code.call(nextOnAxis, code.constant(axis), table, origin, row);
  code.loop(`for (let ${row} = ${first}; ${row} >= 0; ${row} = ${next})`, () =>
    code.when(matches(walk, row), () => walk.visit(row)),
  );
}

function walkNamespaces(code: Code, origin: Row, test: NodeTest, visit: (row: Row) => void): void {
  const nodes = code.define(code.call(namespaceNodes, origin.table, origin.row));
  forEachHeld(code, heldArray(nodes, { kind: "node" }), (node) => {
    const { table, row } = asRow(node);
    const passes =
      test.kind === "name"
        ? nameTest(code, hasName, { table, row }, { local: test.local })
        : code.call(matchesNode, table, row, code.constant(test));
    code.when(passes, () => visit({ table, row }));
  });
}

/** As `matches`, for a row that may be an attribute or namespace which the axis must skip. */
function matchesUnattached(walk: Walk, row: string): string {
  const { code, tags, test } = walk;
  if (test.kind === "name") return matches(walk, row);
  if (test.nodeKind === undefined)
    return `(!${code.call(isAttached, `${tags}[${row}] & ${KIND_MASK}`)} && ${matches(walk, row)})`;
  return isAttached(test.nodeKind) ? "false" : matches(walk, row);
}

function matches({ code, table, tags, test, inXml }: Walk, row: string): string {
  const tag = `${tags}[${row}]`;
  if (test.kind !== "name") return passesKindTest(code, { table, row }, test, tag);
  const name = exactName(test);
  if (name === undefined) return nameTest(code, matchesWildcard, { table, row }, test);
  const isElementTag = `${tag} === ${tagOf(ELEMENT, name)}`;
  if (inXml) return isElementTag;
  return `(${tag} >> ${KIND_BITS} === ${name} && (${isElementTag} || ${code.call(isNameTestable, table, row)}))`;
}

export function passesKindTest(
  code: Code,
  { table, row }: Row,
  test: NodeType,
  tag = `${table}.tags[${row}]`,
): string {
  const name = exactName(test);
  if (test.annotation || test.element || test.namespace !== undefined)
    return code.call(matchesNode, table, row, code.constant(test));
  if (test.nodeKind === undefined) return name === undefined ? "true" : `${tag} >> ${KIND_BITS} === ${name}`;
  return name === undefined
    ? `(${tag} & ${KIND_MASK}) === ${test.nodeKind}`
    : `${tag} === ${tagOf(test.nodeKind, name)}`;
}

function nameTest(
  code: Code,
  test: typeof hasName,
  { table, row }: Row,
  name: { namespace?: string; local?: string },
): string {
  return code.call(test, table, row, code.constant(name.namespace), code.constant(name.local));
}

/** The id of the one name that the test allows. */
export function exactName(test: NodeTest): number | undefined {
  const { namespace, local } = test.kind === "name" ? test : (test.name ?? {});
  return namespace === undefined || local === undefined ? undefined : nameId(namespace, local);
}
