import { splitQName } from "../../model/atomic/lexical.ts";
import { XML_NAMESPACE, XMLNS_NAMESPACE } from "../../model/namespaces.ts";
import { nameId, NO_NAME, prefixId } from "../../model/nodes/names.ts";

/** A prefix, with the namespace that it stands for where the parser is now. */
interface Prefix {
  readonly text: string;
  readonly id: number;
  uri: string | undefined;
}

/** A name as documents spell it. A parser has one for each spelling, so they compare by identity. */
export class XmlName {
  readonly text: string;
  readonly spelling: Uint8Array;
  readonly isValid: boolean;
  readonly hasPrefix: boolean;
  readonly prefix: Prefix;
  readonly local: string;
  /** The prefix that an attribute of this name declares. */
  readonly declares: Prefix | undefined;
  /** Numbers the last start tag that had an attribute of this name. */
  seenInTag = 0;
  /** The attribute that followed this name last time. Documents repeat themselves, so it is a good guess. */
  nextAttribute: XmlName | undefined = undefined;
  private unqualifiedId = NO_NAME;
  private resolvedId = NO_NAME;
  private resolvedUri: string | undefined = undefined;

  constructor(text: string, scope: NamespaceScope) {
    const colon = text.indexOf(":");
    this.text = text;
    this.spelling = Buffer.from(text);
    this.isValid = splitQName(text) !== undefined;
    this.hasPrefix = colon >= 0;
    this.prefix = scope.prefix(this.hasPrefix ? text.slice(0, colon) : "");
    this.local = text.slice(colon + 1);
    const isDeclaration = text === "xmlns" || this.prefix.text === "xmlns";
    this.declares = isDeclaration ? scope.prefix(this.hasPrefix ? this.local : "") : undefined;
  }

  /** The id of the local part in no namespace. */
  unqualified(): number {
    return this.unqualifiedId === NO_NAME
      ? (this.unqualifiedId = nameId("", this.local))
      : this.unqualifiedId;
  }

  /** The id in the prefix's current namespace, or NO_NAME if it has none. */
  resolve(): number {
    const { uri } = this.prefix;
    if (uri !== this.resolvedUri) this.resolvedId = uri === undefined ? NO_NAME : nameId(uri, this.local);
    // Keeping this very string makes the next comparison one of identity.
    this.resolvedUri = uri;
    return this.resolvedId;
  }
}

interface HiddenBinding {
  readonly prefix: Prefix;
  readonly uri: string | undefined;
  /** The depth of the element that hides it. */
  readonly depth: number;
}

/** Keeps each prefix's `uri` current as elements open and close. */
export class NamespaceScope {
  private readonly prefixes = new Map<string, Prefix>();
  private readonly hidden: HiddenBinding[] = [];

  constructor() {
    this.prefix("").uri = "";
    this.prefix("xml").uri = XML_NAMESPACE;
  }

  prefix(text: string): Prefix {
    let prefix = this.prefixes.get(text);
    if (prefix === undefined)
      this.prefixes.set(text, (prefix = { text, id: prefixId(text), uri: undefined }));
    return prefix;
  }

  bind(prefix: Prefix, uri: string, depth: number): void {
    this.hidden.push({ prefix, uri: prefix.uri, depth });
    prefix.uri = uri;
  }

  /** Undoes the declarations of elements at this depth and below. */
  leave(depth: number): void {
    const { hidden } = this;
    while (hidden.length > 0 && hidden[hidden.length - 1].depth >= depth) {
      const { prefix, uri } = hidden[hidden.length - 1];
      prefix.uri = uri;
      hidden.pop();
    }
  }
}

/** Why Namespaces in XML 1.0 forbids the declaration, if it does. */
export function bindingFault(prefix: string, uri: string): string | undefined {
  if (prefix === "xmlns" || uri === XMLNS_NAMESPACE)
    return "The prefix xmlns and its namespace cannot be declared";
  if ((prefix === "xml") !== (uri === XML_NAMESPACE))
    return `The prefix xml and ${XML_NAMESPACE} belong to each other`;
  return prefix !== "" && uri === ""
    ? `The prefix ${prefix} cannot be bound to an empty namespace`
    : undefined;
}
