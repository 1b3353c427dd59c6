import type { XmlName } from "./names.ts";
import type { Entity } from "./scanner.ts";

/** What the DTD says about the attributes of one element. The first declaration of each one counts. */
export interface AttributeList {
  readonly declared: Set<XmlName>;
  /** Those whose type is not CDATA, so that their spaces collapse. */
  readonly tokenized: Set<XmlName>;
  readonly defaults: Map<XmlName, string>;
}

/** The declarations that change what a document says. Nothing is validated. */
export class Dtd {
  readonly entities = new Map<string, Entity>();
  readonly attributeLists = new Map<XmlName, AttributeList>();
  /** See `NodeTable.attributeTypes`. */
  readonly identifierTypes = new Map<string, string>();
  hasExternalSubset = false;
  /**
   * XML makes an undeclared entity a mere validity error once a parameter entity has been used. If the
   * whole DTD was read, so that nothing can be missing, the reference is then kept as text.
   */
  toleratesUndeclaredEntities = false;
}

export function collapseSpaces(value: string): string {
  return value.replace(/ +/g, " ").replace(/^ | $/g, "");
}
