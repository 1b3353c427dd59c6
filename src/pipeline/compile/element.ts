import { baseUri } from "../../functions/fn/accessors.ts";
import { isNCName, parseDecimal, trimWhitespace } from "../../model/atomic/lexical.ts";
import type { QName } from "../../model/atomic/qname.ts";
import { CoppiceError } from "../../model/errors.ts";
import { XPROC_NAMESPACE } from "../../model/namespaces.ts";
import { childElements } from "../../model/nodes/children.ts";
import type { XNode } from "../../model/nodes/node.ts";
import type { Value } from "../model.ts";
import { type Namespaces, resolveName } from "../names.ts";
import type { Resource } from "../resources.ts";
import { attributesOf, isSignificantText, isWellFormed, nameOf, namespacesOf } from "../trees.ts";
import { GRAMMAR } from "./grammar.ts";
import { placeOf } from "./source-lines.ts";

/** The document that an element is written in. */
export interface PipelineFile extends Resource {
  /** Evaluates a use-when attribute. */
  isUsed(condition: Value): boolean;
}

/** An error that knows its place in the pipeline. */
export class PipelineError extends CoppiceError {
  readonly step: Element;
  /** The message, without the step. */
  readonly reason: string;

  constructor(cause: CoppiceError, element: Element) {
    const { location, sourceLine } = placeOf(element.node, element.file);
    const { code, message, qname, value } = cause;
    super(code, `${element.step.label}: ${message}`, { location, qname, value, cause });
    this.step = element.step;
    this.reason = message;
    this.sourceLine = sourceLine;
  }
}

/** An element of a pipeline document. Making one checks it, and those inside it, against the grammar. */
export class Element {
  readonly node: XNode;
  readonly file: PipelineFile;
  readonly parent: Element | undefined;
  readonly name: QName;
  /** The local name of an element in the XProc namespace, and otherwise empty. */
  readonly kind: string;
  readonly namespaces: Namespaces;
  /** Whether it is written for a later version of XProc, so that what is unknown is ignored. */
  readonly isForwardsCompatible: boolean;
  /** Without documentation, and without those that use-when leaves out. */
  readonly children: readonly Element[];

  constructor(node: XNode, file: PipelineFile, parent?: Element) {
    this.node = node;
    this.file = file;
    this.parent = parent;
    this.name = nameOf(node);
    this.kind = this.name.namespace === XPROC_NAMESPACE ? this.name.local : "";
    this.namespaces = namespacesOf(node);
    this.isForwardsCompatible =
      (this.version() ?? 0) > 1 || (!this.version() && !!parent?.isForwardsCompatible);
    this.checkAttributes();
    if (this.kind === "inline" && !isWellFormed(node))
      this.fail("XS0024", "p:inline must hold one element, and no text beside it");
    this.children = this.kind === "inline" ? [] : this.readChildren();
  }

  /** Whether it calls an atomic step or a pipeline, and is not part of the language. */
  get isCall(): boolean {
    return !GRAMMAR.has(this.kind);
  }

  get isStep(): boolean {
    return this.isCall || ["for-each", "viewport", "choose", "group", "try"].includes(this.kind);
  }

  /** The step or declaration that it is part of. */
  get step(): Element {
    return this.isStep || this.isDeclaration || !this.parent ? this : this.parent.step;
  }

  get isDeclaration(): boolean {
    return this.kind === "declare-step" || this.kind === "pipeline";
  }

  get label(): string {
    const name = this.attribute("name");
    return name === undefined ? String(this.name) : `${String(this.name)} "${name}"`;
  }

  get baseUri(): string | undefined {
    return baseUri(this.node);
  }

  all(kind: string): Element[] {
    return this.children.filter((child) => child.kind === kind);
  }

  /** The child of a kind that there can be only one of. */
  only(kind: string): Element | undefined {
    const [first, second] = this.all(kind);
    second?.fail("XS0044", `There can be only one p:${kind} here`);
    return first;
  }

  attribute(name: string): string | undefined {
    return this.node.attributeValue("", name);
  }

  required(name: string): string {
    return this.attribute(name) ?? this.fail("XS0038", `${String(this.name)} needs the attribute "${name}"`);
  }

  flag(name: string): boolean | undefined {
    const text = this.attribute(name)?.trim();
    if (text === undefined || text === "true" || text === "false")
      return text === undefined ? text : text === "true";
    return this.fail("XD0028", `The attribute "${name}" must be true or false`);
  }

  qname(attribute: string): QName {
    return this.locating(() => resolveName(this.required(attribute), this.namespaces));
  }

  /** Text that is to be read as if it were written here. */
  value(text: string): Value {
    return { text, namespaces: this.namespaces, baseUri: this.baseUri };
  }

  fail(code: string, message: string): never {
    throw this.located(new CoppiceError(code, message));
  }

  /** What is no CoppiceError is not the pipeline's to name or to catch. */
  located(error: unknown): unknown {
    return error instanceof CoppiceError && !(error instanceof PipelineError)
      ? new PipelineError(error, this)
      : error;
  }

  locating<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      throw this.located(error);
    }
  }

  private version(): number | undefined {
    const text = this.isDeclaration || this.kind === "library" ? this.attribute("version") : undefined;
    if (text === undefined) return undefined;
    if (!parseDecimal(trimWhitespace(text))) this.fail("XS0063", `The version "${text}" is not a number`);
    return Number(text) >= 1 ? Number(text) : this.fail("XS0060", `There is no XProc ${text}`);
  }

  private checkAttributes(): void {
    const allowed = GRAMMAR.get(this.kind)?.attributes;
    for (const { name, value } of attributesOf(this.node)) {
      const isPlain = name.namespace === "";
      const isUnknown = isPlain
        ? allowed && name.local !== "use-when" && !allowed.includes(name.local)
        : name.namespace === XPROC_NAMESPACE && (this.kind !== "" || name.local !== "use-when");
      if (isUnknown && !this.isForwardsCompatible) {
        this.fail("XS0008", `${String(this.name)} cannot have the attribute "${String(name)}"`);
      }
      const holdsName =
        name.local === "name" ? this.step === this : allowed && /^(port|step)$/.test(name.local);
      if (isPlain && holdsName && !isNCName(trimWhitespace(value)))
        this.fail("XD0028", `"${value}" is not a valid name`);
    }
  }

  private readChildren(): Element[] {
    if (this.node.children().some(isSignificantText))
      this.fail("XS0037", `${String(this.name)} cannot contain text`);
    const allowed = GRAMMAR.get(this.kind)?.children ?? ["input", "with-option", "with-param", "log"];
    const children = childElements(this.node)
      .filter((node) => this.isUsed(node))
      .map((node) => new Element(node, this.file, this));
    for (const child of children) {
      if (allowed.includes(child.kind) || (child.isStep && allowed.includes("step"))) continue;
      if (this.isForwardsCompatible && child.kind !== "" && child.isCall) continue;
      child.fail(
        this.isCall && child.isStep ? "XS0048" : "XS0044",
        `${String(child.name)} is not allowed in ${String(this.name)}`,
      );
    }
    return children;
  }

  private isUsed(node: XNode): boolean {
    const { namespace, local } = nameOf(node);
    const isXProc = namespace === XPROC_NAMESPACE;
    if (isXProc && (local === "documentation" || local === "pipeinfo")) return false;
    const text = node.attributeValue(isXProc ? "" : XPROC_NAMESPACE, "use-when");
    if (text === undefined) return true;
    return this.locating(() =>
      this.file.isUsed({ text, namespaces: namespacesOf(node), baseUri: baseUri(node) }),
    );
  }
}
