import { NO_METADATA } from "../../../src/database/metadata.ts";
import { parseDocument } from "../../../src/formats/parse.ts";
import { builtins } from "../../../src/functions/index.ts";
import { compile } from "../../../src/xquery/index.ts";
import type { TestDatabase } from "../../database/harness.ts";

export interface Sample {
  readonly uri: string;
  /** XML if it starts with a tag, otherwise JSON. */
  readonly text: string;
  readonly collections?: readonly string[];
}

export function store(database: TestDatabase, samples: readonly Sample[]) {
  return database.update((transaction) => {
    for (const { uri, text, collections = [] } of samples) {
      transaction.insert(uri, parseDocument(text, text.startsWith("<") ? "xml" : "json"), {
        ...NO_METADATA,
        collections,
      });
    }
  });
}

export function run(database: TestDatabase, query: string, optimize = true) {
  const [statement] = compile(query, { functions: builtins, optimize }).statements;
  return database.read((documents) => {
    const items = [];
    const logged = [];
    const services = { log: (_, message) => logged.push(message) };
    statement.run({ documents, services, now: 0 }, {}, (item) => items.push(String(item)));
    return { text: items.join(" "), logged, read: documents.documentsRead };
  });
}

/** A plain scan also meets documents that an index rules out, and may fail on their types. */
export function scan(database, source) {
  try {
    return run(database, source, false);
  } catch (error) {
    if (["XPTY0004", "FORG0001"].includes(error.code)) return undefined;
    throw error;
  }
}
