import { splitQName } from "../../model/atomic/lexical.ts";
import { CoppiceError } from "../../model/errors.ts";
import { TreeBuilder } from "../../model/nodes/builder.ts";
import { DOCUMENT, ELEMENT } from "../../model/nodes/kinds.ts";
import { localOf, namespaceOf, prefixText } from "../../model/nodes/names.ts";
import { XNode } from "../../model/nodes/node.ts";
import type { NodeTable } from "../../model/nodes/table.ts";
import { GREATER_THAN } from "../ascii.ts";
import type { Source } from "../cursor.ts";
import type { ParseOptions } from "../encoding.ts";
import { nodeBytes } from "../serialize/node.ts";
import { xmlEncoding } from "../xml/declaration.ts";
import { XmlParser } from "../xml/parser.ts";
import { type InputRecord, Splitter } from "./splitter.ts";

export type ElementTest = (table: NodeTable, element: number) => boolean;

/** Takes `local`, in any namespace; `prefix:local`, as the document spells it; or `{namespace}local`. */
export function elementTest(name: string): ElementTest {
  const [, namespace, lexical] = /^(?:Q?\{([^{}]*)\})?(.*)$/s.exec(name) as (string | undefined)[];
  const [prefix, local] = splitQName(lexical ?? "") ?? [];
  if (local === undefined)
    throw new CoppiceError("XDMP-ARG", `${JSON.stringify(name)} is not an element's name`);
  return (table, element) =>
    localOf(table.name(element)) === local &&
    (namespace === undefined || namespaceOf(table.name(element)) === namespace) &&
    (prefix === "" || prefixText(table.prefix(element)) === prefix);
}

/**
 * Cuts XML: each outermost element that passes the test is a record, written out with the namespaces
 * that it inherits and with entities and defaults applied. Only its ancestors stay in the table.
 */
export class ElementSplitter extends Splitter {
  private readonly isRecord: ElementTest;
  private readonly parser = new XmlParser();
  private readonly builder = new TreeBuilder();
  private phase: "prolog" | "content" | "epilog" = "prolog";

  constructor(isRecord: ElementTest, options: ParseOptions) {
    super(options);
    this.isRecord = isRecord;
    this.builder.open(DOCUMENT);
  }

  protected encodingOf(head: Uint8Array): string {
    return xmlEncoding(head, this.options);
  }

  protected *cut(bytes: Buffer, isLast: boolean, source: Source): Generator<InputRecord, number> {
    const { parser, builder } = this;
    const { scanner } = parser;
    // Ending after a ">" cuts no name, keyword or character, so a lack of input always shows at the very end.
    const window = isLast ? bytes : bytes.subarray(0, bytes.lastIndexOf(GREATER_THAN) + 1);
    if (this.phase === "prolog") parser.start(builder, window, source);
    else scanner.resume(window);
    for (;;) {
      const { position, expanded } = scanner;
      const { depth } = parser;
      const { parent } = builder;
      try {
        const record = this.advance();
        if (record !== undefined) yield record;
      } catch (error) {
        if (isLast || scanner.inEntity() || !scanner.atEnd()) throw error;
        Object.assign(scanner, { position, expanded });
        parser.returnToDepth(depth);
        this.dropContentOf(parent);
        return position;
      }
      this.dropContentOf(builder.parent);
      if (this.phase === "epilog" && scanner.atEnd() && !scanner.inEntity()) return scanner.position;
    }
  }

  /** Reads the prolog, the epilog, a whole record, or one token between records. */
  private advance(): InputRecord | undefined {
    const { parser } = this;
    const { table } = this.builder;
    if (this.phase !== "content") {
      if (this.phase === "epilog") return void parser.readEpilog();
      parser.readProlog();
      this.phase = "content";
      return undefined;
    }
    const { depth } = parser;
    const row = table.rowCount;
    parser.step();
    const isElement = row < table.rowCount && table.kind(row) === ELEMENT;
    const isRecord = isElement && this.isRecord(table, row);
    while (isRecord && parser.depth > depth) parser.step();
    // An open element's size must cover its namespace rows, for records to inherit them.
    if (isElement) table.sizes[row] = table.rowCount - row;
    if (parser.depth === 0) this.phase = "epilog";
    return isRecord ? { bytes: nodeBytes(new XNode(table, row)) } : undefined;
  }

  private dropContentOf(parent: number): void {
    this.builder.truncate(this.builder.table.end(parent));
    this.builder.parent = parent;
  }
}
