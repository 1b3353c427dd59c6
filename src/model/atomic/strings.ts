import type { Item } from "../item.ts";
import type { AtomicType } from "./types.ts";

export class UntypedAtomic {
  readonly family = "untypedAtomic";
  readonly value: string;

  constructor(value: string) {
    this.value = value;
  }

  get type(): "xs:untypedAtomic" {
    return "xs:untypedAtomic";
  }

  toString(): string {
    return this.value;
  }
}

export class AnyUri {
  readonly family = "anyURI";
  readonly value: string;

  constructor(value: string) {
    this.value = value;
  }

  get type(): "xs:anyURI" {
    return "xs:anyURI";
  }

  toString(): string {
    return this.value;
  }
}

/** A value of a subtype of xs:string, such as xs:NCName. */
export class DerivedString {
  readonly family = "string";
  readonly type: AtomicType;
  readonly value: string;

  constructor(type: AtomicType, value: string) {
    this.type = type;
    this.value = value;
  }

  toString(): string {
    return this.value;
  }
}

/** The text of a value that compares as a string; otherwise undefined. */
export function textOf(item: Item): string | undefined {
  if (typeof item !== "object") return typeof item === "string" ? item : undefined;
  return item.family === "untypedAtomic" || item.family === "string" || item.family === "anyURI"
    ? item.value
    : undefined;
}
