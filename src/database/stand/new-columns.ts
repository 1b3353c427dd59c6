import type { IndexDefinition } from "../../index/columns/definition.ts";
import type { Extractor } from "../../index/columns/extract.ts";
import type { NodeTable } from "../../model/nodes/table.ts";
import { ColumnWriter } from "./column-writer.ts";
import type { ColumnInfo } from "./layout.ts";

/** The columns of one commit's stand. */
export class NewColumns {
  private readonly columns: { writer: ColumnWriter; extract: Extractor; parts: Buffer[] }[];

  constructor(indexes: readonly IndexDefinition[], extractorOf: (index: IndexDefinition) => Extractor) {
    this.columns = indexes.map((index) => {
      const parts: Buffer[] = [];
      return {
        writer: new ColumnWriter(index, (part) => parts.push(part)),
        extract: extractorOf(index),
        parts,
      };
    });
  }

  /** If an index refuses the document, none keeps anything of it. */
  add(document: number, uri: string, table: NodeTable, root: number): void {
    try {
      for (const { writer, extract } of this.columns) writer.builder.add(document, table, root, extract, uri);
    } catch (error) {
      for (const { writer } of this.columns) writer.builder.discard(document);
      throw error;
    }
  }

  /** Gives out their parts, which follow the stand's own `partCount`. */
  finish(partCount: number, emit: (part: Buffer) => void): ColumnInfo[] {
    return this.columns.map(({ writer, parts }) => {
      const column = { ...writer.finish(), firstPart: partCount };
      partCount += parts.length;
      for (const part of parts) emit(part);
      return column;
    });
  }
}
