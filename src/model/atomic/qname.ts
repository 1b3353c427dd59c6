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
