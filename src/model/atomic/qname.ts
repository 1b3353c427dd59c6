import { isNCName, splitQName } from "./lexical.ts";

export class QName {
  readonly family = "QName";
  /** Empty for no namespace. */
  readonly namespace: string;
  readonly local: string;
  /** Empty for no prefix. */
  readonly prefix: string;

  constructor(namespace: string, local: string, prefix = "") {
    this.namespace = namespace;
    this.local = local;
    this.prefix = prefix;
  }

  /** Reads what `clarkName` writes. */
  static fromClarkName(name: string): QName {
    const end = name.startsWith("{") ? name.lastIndexOf("}") : -1;
    return new QName(name.slice(1, Math.max(end, 1)), name.slice(end + 1));
  }

  get type(): "xs:QName" {
    return "xs:QName";
  }

  /** Q{namespace}local: equal for equal names, so it serves as a key. */
  get expanded(): string {
    return `Q{${this.namespace}}${this.local}`;
  }

  /** {namespace}local, or the local name alone in no namespace. */
  get clarkName(): string {
    return this.namespace === "" ? this.local : `{${this.namespace}}${this.local}`;
  }

  equals(other: QName): boolean {
    return this.local === other.local && this.namespace === other.namespace;
  }

  toString(): string {
    return this.prefix === "" ? this.local : `${this.prefix}:${this.local}`;
  }
}

/** The namespace of a prefix. That of "" is the default element namespace. */
export type PrefixResolver = (prefix: string) => string | undefined;

/** Reads `local` or `prefix:local`. Undefined for other text, or a prefix that is not bound. */
export function parseQName(text: string, resolve?: PrefixResolver): QName | undefined {
  const parts = splitQName(text);
  if (parts === undefined) return undefined;
  const [prefix, local] = parts;
  const namespace = resolve?.(prefix) ?? (prefix === "" ? "" : undefined);
  return namespace === undefined ? undefined : new QName(namespace, local, prefix);
}

/** Likewise, but also reads `Q{uri}local`. */
export function parseEQName(text: string, resolve: PrefixResolver): QName | undefined {
  const braced = /^Q\{([^{}]*)\}(.*)$/s.exec(text);
  if (braced === null) return parseQName(text, resolve);
  return isNCName(braced[2]) ? new QName(braced[1], braced[2]) : undefined;
}
