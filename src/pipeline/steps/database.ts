// The steps of XML Calabash that talk to MarkLogic.
import type { Format } from "../../formats/mimetypes.ts";
import { parseDocument } from "../../formats/parse.ts";
import { NO_METADATA } from "../../database/metadata.ts";
import { stringOf } from "../../model/atomize.ts";
import { CoppiceError } from "../../model/errors.ts";
import { isNode, type Item } from "../../model/item.ts";
import { BINARY, DOCUMENT, ELEMENT } from "../../model/nodes/kinds.ts";
import { contentRow, type XNode } from "../../model/nodes/node.ts";
import type { QName } from "../../model/atomic/qname.ts";
import { REFUSED } from "../../host/load/report.ts";
import { inBase64, isInBase64, wrapperAttribute } from "../data.ts";
import type { DatabaseQuery } from "../model.ts";
import { stepName } from "../names.ts";
import { asDocument, elementDocument, isWellFormed, resultDocument, rootElement } from "../trees.ts";
import { RemoteDatabase } from "./remote-database.ts";
import { OPTIONAL, REQUIRED, type Step, type StepDefinition } from "./step.ts";

const CONNECTION_OPTIONS = {
  host: OPTIONAL,
  port: OPTIONAL,
  user: OPTIONAL,
  password: OPTIONAL,
  "content-base": OPTIONAL,
  "auth-method": OPTIONAL,
} as const;

function databaseOf(step: Step): string | undefined {
  return step.text("content-base") || undefined;
}

/** Undefined for a step that works on the data folder. */
function serverOf(step: Step): RemoteDatabase | undefined {
  return step.text("host").trim() === "" ? undefined : new RemoteDatabase(step);
}

function insertDocument(step: Step): XNode {
  const { text: uri, select } = step.value("uri");
  const metadata = { ...NO_METADATA, collections: [...new Set(step.text("collections").match(/\S+/g))] };
  const format = step.choice("format", ["xml", "text", "binary"]);
  const insertion = { uri, document: contentOf(step, format), metadata, database: databaseOf(step) };
  const { environment } = step;
  const outcome = serverOf(step)?.insert(insertion, format, environment.policy);
  if (outcome ? environment.count(outcome) : environment.insert(insertion)) return resultDocument(uri);
  const source =
    select === undefined
      ? 'the option "uri" is fixed, and'
      : `the expression ${select.trim().replace(/\s+/g, " ")}`;
  throw new CoppiceError(
    REFUSED,
    `${uri} is already stored with different content. If that came from another file, ${source} gives the same value for different files. To overwrite it, add --replace`,
  );
}

function contentOf({ source }: Step, format: Format): XNode {
  if (format === "xml") return source;
  const isEncoded = format === "binary" && isInBase64(rootElement(source));
  return parseDocument(Buffer.from(source.stringValue(), isEncoded ? "base64" : "utf8"), format);
}

function query(step: Step, module: DatabaseQuery["module"]): XNode[] {
  const wrapper = step.given("wrapper") ? step.name("wrapper") : stepName("result");
  const variables = new Map(step.parameters().map(({ name, value }) => [name.clarkName, [value]]));
  const items = (serverOf(step) ?? step.environment).query({ module, variables, database: databaseOf(step) });
  return items.map((item) => documentOf(item, wrapper));
}

function documentOf(item: Item, name: QName): XNode {
  if (isNode(item)) {
    if (item.kind === ELEMENT || (item.kind === DOCUMENT && isWellFormed(item))) return asDocument(item);
    const row = contentRow(item.table, item.row);
    if (item.table.kind(row) === BINARY) {
      return elementDocument({ name, attributes: [wrapperAttribute(name, "encoding", "base64")] }, [
        inBase64(item.table.valueBytes(row)),
      ]);
    }
  }
  return elementDocument({ name }, [stringOf(item)]);
}

export const databaseSteps: StepDefinition[] = [
  {
    type: "ml:insert-document",
    inputs: ["source"],
    outputs: ["result?"],
    options: {
      ...CONNECTION_OPTIONS,
      uri: REQUIRED,
      collections: OPTIONAL,
      format: "xml",
      language: OPTIONAL,
      locale: OPTIONAL,
      "buffer-size": OPTIONAL,
    },
    run: insertDocument,
  },
  {
    type: "ml:adhoc-query",
    inputs: ["source"],
    outputs: ["result*"],
    parameters: "primary",
    options: { ...CONNECTION_OPTIONS, wrapper: OPTIONAL },
    run: (step) => query(step, { code: step.source.stringValue() }),
  },
  {
    type: "ml:invoke-module",
    outputs: ["result*"],
    parameters: "primary",
    options: { ...CONNECTION_OPTIONS, module: REQUIRED, wrapper: OPTIONAL },
    run: (step) => query(step, { path: step.text("module") }),
  },
];
