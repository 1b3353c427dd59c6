// Node constructors. One that is content of another writes straight into its parent's tree.
import type { QName } from "../../model/atomic/qname.ts";
import { XML_NAMESPACE } from "../../model/namespaces.ts";
import {
  ATTRIBUTE,
  COMMENT,
  DOCUMENT,
  ELEMENT,
  NAMESPACE,
  PROCESSING_INSTRUCTION,
  TEXT,
} from "../../model/nodes/kinds.ts";
import { nameId, NO_NAME, NO_PREFIX, prefixId } from "../../model/nodes/names.ts";
import type { SequenceType } from "../../model/sequence-type.ts";
import { ANY_ATOMIC, mayBeMany, one, STRING_TYPE } from "../inference/static-type.ts";
import { Arena } from "../runtime/arena.ts";
import { objectNode, valueNode } from "../runtime/json-nodes.ts";
import {
  attributePrefix,
  commentText,
  instructionTarget,
  instructionText,
  isReservedName,
  namespacePrefix,
  nameResolver,
} from "../runtime/node-names.ts";
import { attributeValue } from "../runtime/node-writer.ts";
import type { StaticContext } from "../syntax/static-context.ts";
import type { Expr, ExprOf, NodeName } from "../syntax/tree.ts";
import { atomized, converted, leafValuesOf, optionalAtomic } from "./conversion.ts";
import { asOptionalItem, type Held, heldOne } from "./held.ts";
import type { Scope } from "./scope.ts";
import { computed, type Content, holdArray, type Sink, type Stream } from "./stream.ts";
import { textOfParts } from "./strings.ts";
import { asItem, asRow, asString, itemValue, leafOf, rowValue, type Value } from "./value.ts";

function arenaOf({ code, unit, context }: Scope): string {
  return unit.perRun("arena", context.baseUri, () => code.construct(Arena, code.constant(context.baseUri)));
}

/** A constructor that `write` can add to other content, and that `build` makes as a tree of its own. */
function inPlaceOrAlone(
  scope: Scope,
  type: SequenceType,
  build: () => Held,
  write: (content: Content) => void,
): Stream {
  const alone = computed(scope.code, type, build);
  return { ...alone, each: (sink) => (sink.content ? write(sink.content) : alone.each(sink)) };
}

function buildTree(scope: Scope, type: SequenceType, write: (content: Content) => void): Held {
  const { code } = scope;
  const arena = arenaOf(scope);
  const writer = code.define(`${arena}.begin()`);
  const table = code.define(`${writer}.table`);
  const row = code.define(`${table}.rowCount`);
  write({ writer, namespaces: new Map() });
  code.line(`${arena}.finish(${writer});`);
  return heldOne(rowValue({ table, row }, type.item));
}

function leaf(scope: Scope, kind: number, ...nameValueAndPrefix: readonly (string | number)[]): string {
  return `${arenaOf(scope)}.leaf(${kind}, ${nameValueAndPrefix.join(", ")})`;
}

export function element(scope: Scope, expr: ExprOf<"element">, type: SequenceType): Stream {
  const { code } = scope;
  const write = ({ writer, namespaces: inherited }: Content): void => {
    const [name, prefix] = qualifiedName(scope, expr, false);
    code.line(`${writer}.start(${ELEMENT}, ${name}, ${prefix});`);
    for (const [bound, uri] of expr.namespaces) {
      if (inherited.get(bound) !== uri)
        code.line(`${writer}.namespace(${code.constant(bound)}, ${code.constant(uri)});`);
    }
    writeContent(
      scope,
      expr.content,
      { writer, namespaces: expr.name.fixed ? expr.namespaces : new Map() },
      expr.context,
    );
  };
  return inPlaceOrAlone(scope, type, () => buildTree(scope, type, write), write);
}

export function document(scope: Scope, { content }: ExprOf<"document">, type: SequenceType): Held {
  return buildTree(scope, type, (target) => {
    scope.code.line(`${target.writer}.start(${DOCUMENT}, ${NO_NAME}, ${NO_PREFIX});`);
    writeContent(scope, [content], target, scope.context);
  });
}

/** Fills the open container, and ends it. */
function writeContent(scope: Scope, parts: readonly Expr[], content: Content, context: StaticContext): void {
  const { code } = scope;
  const copiesPlainly = context.preserveNamespaces && context.inheritNamespaces;
  for (const part of parts) {
    const inner = scope.at(part.location);
    const item = (value: Value): void =>
      code.line(`${inner.located(addValue(inner, value, content.writer, context))};`);
    const sink: Sink = {
      simple: true,
      item,
      content: copiesPlainly || (part.kind === "element" && part.isNested) ? content : undefined,
    };
    leafValuesOf(inner.stream(part)).each(sink);
    if (scope.types.of(part).item.kind !== "node") code.line(`${content.writer}.afterAtomic = false;`);
  }
  code.line(`${content.writer}.end();`);
}

function addValue(scope: Scope, value: Value, writer: string, context: StaticContext): string {
  const { code } = scope;
  if (value.type.kind === "node") {
    const { table, row } = asRow(value);
    return `${writer}.addNode(${table}, ${row}, ${code.constant(context)})`;
  }
  // An xs:anyAtomicType may be a map:map, which becomes markup.
  return value.type.kind === "atomic" && value.type.name !== "xs:anyAtomicType"
    ? `${writer}.addAtomic(${asString(scope, value)})`
    : `${writer}.addItem(${asItem(code, value)}, ${code.constant(context)})`;
}

export function attribute(scope: Scope, expr: ExprOf<"attribute">, type: SequenceType): Stream {
  const { code } = scope;
  const evaluate = (): string[] => [...qualifiedName(scope, expr, true), textOfParts(scope, expr.parts)];
  const build = (): Held => {
    const [name, prefix, value] = evaluate();
    const node = leaf(scope, ATTRIBUTE, name, code.call(attributeValue, name, value), prefix);
    return heldOne(itemValue(code.define(node), type.item));
  };
  return inPlaceOrAlone(scope, type, build, ({ writer }) => {
    // The value of xml:id is normalized, so it is needed whole.
    const isStreamed = expr.name.fixed !== undefined && expr.name.fixed.namespace !== XML_NAMESPACE;
    const args = isStreamed ? [...qualifiedName(scope, expr, true), '""'] : evaluate();
    code.line(`${scope.located(`${writer}.addAttribute(${args.join(", ")})`)};`);
    if (isStreamed) for (const part of expr.parts) appendPart(scope, part, writer);
  });
}

/** Extends the last row's value with the part's values, joined by spaces. A leaf's bytes are copied as they are. */
function appendPart(scope: Scope, part: Expr, writer: string): void {
  const { code } = scope;
  const values = atomized(scope, scope.stream(part));
  const count = mayBeMany(values.type) ? code.variable("0") : undefined;
  values.each({
    simple: true,
    item(value) {
      if (count) code.line(`if (${count}++ > 0) ${writer}.appendText(" ");`);
      const source = leafOf(value);
      if (source) code.line(`${writer}.appendValue(${source.table}, ${source.row});`);
      else code.line(`${writer}.appendText(${asString(scope, value)});`);
    },
  });
}

export function text(scope: Scope, { content }: ExprOf<"text">, type: SequenceType): Stream {
  const { code } = scope;
  const values = (): string => holdArray(code, atomized(scope, scope.stream(content)));
  const build = (): Held => {
    const array = values();
    const node = `${array}.length === 0 ? undefined : ${leaf(scope, TEXT, NO_NAME, `${array}.join(" ")`)}`;
    return { shape: "optional", value: itemValue(code.define(node), type.item) };
  };
  return inPlaceOrAlone(scope, type, build, ({ writer }) => {
    if (content.kind === "literal") return code.line(`${writer}.addText(${textOfParts(scope, [content])});`);
    const array = values();
    code.line(`if (${array}.length > 0) ${writer}.addText(${array}.join(" "));`);
  });
}

export function comment(scope: Scope, { content }: ExprOf<"comment">): string {
  return leaf(scope, COMMENT, NO_NAME, scope.attempt(commentText, textOfParts(scope, [content])));
}

export function instruction(scope: Scope, { name, content }: ExprOf<"processing-instruction">): string {
  const { code } = scope;
  const target = code.define(scope.attempt(instructionTarget, nameValue(scope, name)));
  const value = scope.attempt(instructionText, textOfParts(scope, [content]));
  return leaf(scope, PROCESSING_INSTRUCTION, code.call(nameId, '""', target), value);
}

export function namespace(scope: Scope, { name, content }: ExprOf<"namespace">): string {
  const { code } = scope;
  const given = name.computed
    ? asOptionalItem(code, optionalAtomic(scope, scope.stream(name.computed), "a prefix"))
    : code.constant(name.fixed);
  const uri = textOfParts(scope, [content]);
  return leaf(scope, NAMESPACE, code.call(nameId, '""', scope.attempt(namespacePrefix, given, uri)), uri);
}

export function jsonObject(scope: Scope, { entries }: ExprOf<"object-node">): string {
  const { code } = scope;
  const pairs = entries.map(({ key, value }) => {
    const held = converted(scope, scope.stream(key), {
      type: STRING_TYPE,
      role: "the key of a JSON property",
    });
    return `[String(${asOptionalItem(code, held)}), ${holdArray(code, scope.stream(value))}]`;
  });
  return scope.attempt(objectNode, arenaOf(scope), `[${pairs.join(", ")}]`);
}

export function jsonValue(scope: Scope, { node, content }: ExprOf<"value-node">): string {
  const { code } = scope;
  return scope.attempt(
    valueNode,
    arenaOf(scope),
    code.constant(node),
    holdArray(code, scope.stream(content)),
  );
}

function nameValue(scope: Scope, name: NodeName<QName | string>): string {
  if (!name.computed) return scope.code.constant(name.fixed);
  const held = converted(scope, scope.stream(name.computed), {
    type: one(ANY_ATOMIC),
    role: "the name of a node",
  });
  return asOptionalItem(scope.code, held);
}

function qualifiedName(
  scope: Scope,
  { name, context }: ExprOf<"element" | "attribute">,
  isAttribute: boolean,
): [name: string, prefix: string] {
  const { code } = scope;
  const { fixed } = name;
  if (fixed && !isReservedName(fixed, isAttribute)) {
    const prefix = isAttribute ? attributePrefix(fixed) : fixed.prefix;
    return [String(nameId(fixed.namespace, fixed.local)), String(prefixId(prefix))];
  }
  const ids = code.define(
    scope.attempt(nameResolver(context.namespaces, isAttribute), nameValue(scope, name)),
  );
  return [`${ids}.name`, `${ids}.prefix`];
}
