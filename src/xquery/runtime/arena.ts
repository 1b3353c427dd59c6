import { XNode } from "../../model/nodes/node.ts";
import type { TreeOrigin } from "../../model/nodes/table.ts";
import { NodeWriter } from "./node-writer.ts";

// One node that stays in use keeps its whole table alive, so tables are not filled beyond this.
const FULL_ROWS = 4000;
const FULL_BYTES = 30_000;
const SLACK = 1.1;

/**
 * Lends out writers, so that small constructed trees share tables. A tree needs consecutive rows,
 * so one that is begun while another is unfinished gets another writer.
 */
export class Arena {
  private readonly idle: NodeWriter[] = [];
  private readonly origin: TreeOrigin;

  constructor(baseUri: string | undefined) {
    this.origin = { documentUri: () => undefined, baseUri: () => baseUri };
  }

  begin(): NodeWriter {
    return this.idle.pop() ?? this.adopt(new NodeWriter());
  }

  /** Takes the writer back. After an error it is never returned, and its unfinished tree is never seen. */
  finish(writer: NodeWriter): void {
    const isFull = writer.table.rowCount > FULL_ROWS || writer.byteCount > FULL_BYTES;
    this.idle.push(
      isFull
        ? this.adopt(new NodeWriter(Math.ceil(FULL_ROWS * SLACK), Math.ceil(FULL_BYTES * SLACK)))
        : writer,
    );
  }

  build(write: (writer: NodeWriter) => void): XNode {
    const writer = this.begin();
    const root = new XNode(writer.table, writer.table.rowCount);
    write(writer);
    this.finish(writer);
    return root;
  }

  leaf(kind: number, name: number, value: string, prefix?: number): XNode {
    return this.build((writer) => writer.leaf(kind, name, value, prefix));
  }

  private adopt(writer: NodeWriter): NodeWriter {
    writer.table.origin = this.origin;
    return writer;
  }
}
