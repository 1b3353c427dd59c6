import { toJsonDocument } from "../../formats/json/from-items.ts";
import { parseDocument } from "../../formats/parse.ts";
import { typedValue } from "../../model/atomize.ts";
import { CoppiceError } from "../../model/errors.ts";
import type { Sequence } from "../../model/item.ts";
import { jsonText } from "../../model/nodes/json-text.ts";
import { OBJECT, TEXT } from "../../model/nodes/kinds.ts";
import { contentRow, type XNode } from "../../model/nodes/node.ts";
import { builtin } from "../../xquery/builtin.ts";

export const jsonConversionFunctions = [
  builtin({
    signature: "xdmp:to-json($items as item()*) as document-node()",
    effects: ["non-deterministic", "reads-mutable"],
    doc: "Builds a JSON document. Maps become objects, several items an array, and no item null.",
    run: (_, items: Sequence) => toJsonDocument(items),
  }),
  builtin({
    signature: "xdmp:to-json-string($items as item()*) as xs:string",
    effects: ["reads-mutable"],
    doc: "Returns the text of the document that xdmp:to-json would build.",
    run: (_, items: Sequence) => {
      const { table, row } = toJsonDocument(items);
      return jsonText(table, contentRow(table, row));
    },
  }),
  builtin({
    signature: "xdmp:from-json($node as node()) as item()?",
    effects: ["non-deterministic"],
    doc: "Copies a JSON node into a json:object, a json:array or an atomic value. Null gives nothing.",
    run: (_, { table, row }: XNode) => {
      const kind = table.kind(contentRow(table, row));
      if (kind === TEXT || kind >= OBJECT) return typedValue(table, row);
      throw new CoppiceError("XDMP-ARG", "xdmp:from-json takes a JSON node");
    },
  }),
  builtin({
    signature: "xdmp:from-json-string($json as xs:string) as item()?",
    effects: ["non-deterministic"],
    doc: "Parses JSON into a json:object, a json:array or an atomic value. Null gives nothing.",
    run: (_, json: string) => {
      const { table, row } = parseDocument(json, "json");
      return table.kind(contentRow(table, row)) === TEXT ? table.textContent(row) : typedValue(table, row);
    },
  }),
];
