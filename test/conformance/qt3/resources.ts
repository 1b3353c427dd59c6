import { OWNER } from "../../../src/database/security/principal.ts";
import { readFileSync, statSync } from "node:fs";
import type { DocumentCursor, Documents } from "../../../src/database/documents.ts";
import { parseDocument } from "../../../src/formats/parse.ts";
import type { Query } from "../../../src/index/query.ts";
import { CoppiceError } from "../../../src/model/errors.ts";
import type { XNode } from "../../../src/model/nodes/node.ts";
import type { ModuleLoader, Services } from "../../../src/xquery/index.ts";
import { contentOf, type Entry, named, type TestCase } from "./catalog.ts";

const parsed = new Map<string, XNode>();

/** Documents never change, so cases share them. */
function readDocument(file: string, uri: string): XNode {
  const key = `${file} ${uri}`;
  let document = parsed.get(key);
  if (!document) {
    document = parseDocument(readFileSync(new URL(file)), "xml", { uri });
    document.table.origin = { documentUri: () => uri, baseUri: () => uri };
    parsed.set(key, document);
  }
  return document;
}

function absolute(uri: string, base: string | undefined): string {
  return URL.canParse(uri) || !URL.canParse(uri, base) ? uri : new URL(uri, base).href;
}

function uriOf({ attributes }: Entry, testCase: TestCase): string {
  return absolute(attributes.uri ?? attributes.file, testCase.url);
}

export function sourceDocument(source: Entry, testCase: TestCase): XNode {
  return readDocument(source.attributes.file, uriOf(source, testCase));
}

/** The file that the environment puts at a URI, or else the one that a file: URL names. */
function fileAt(uri: string, testCase: TestCase): string | undefined {
  const entries = testCase.environment.flatMap((entry) => [entry, ...entry.children]);
  const entry = entries.find((entry) => entry.attributes.file && uriOf(entry, testCase) === uri);
  if (entry) return entry.attributes.file;
  try {
    return statSync(new URL(uri)).isFile() ? uri : undefined;
  } catch {
    return undefined;
  }
}

function collectionNamedBy(query: Query): string | undefined {
  if (query.kind === "collection") return query.name;
  return "queries" in query ? query.queries.map(collectionNamedBy).find(Boolean) : undefined;
}

function cursorOver(documents: readonly XNode[]): DocumentCursor {
  let index = -1;
  return {
    next: () => ++index < documents.length,
    get table() {
      return documents[index].table;
    },
    get row() {
      return documents[index].row;
    },
  };
}

/** There are no indexes here: every document of the collection asked for may match. */
export function documentsOf(testCase: TestCase): Documents {
  const search = (query: Query) => {
    const name = collectionNamedBy(query) ?? "";
    const collection = named(testCase.environment, "collection").find(
      ({ attributes: { uri = "" } }) => uri === name || (uri && absolute(uri, testCase.url) === name),
    );
    if (!collection) throw new CoppiceError("FODC0002", `The environment has no collection "${name}"`);
    return cursorOver(named(collection.children, "source").map((source) => sourceDocument(source, testCase)));
  };
  return {
    doc(uri) {
      const file = fileAt(uri, testCase);
      try {
        return file === undefined ? undefined : readDocument(file, uri);
      } catch (error) {
        if (error instanceof CoppiceError) return undefined;
        throw error;
      }
    },
    search,
    partition: (query) => ({ sure: 0, unsure: search(query) }),
    savepoint: () => () => {},
  };
}

export function servicesOf(testCase: TestCase): Services {
  const refuse = () => {
    throw new Error("Standard XQuery has no tasks");
  };
  return {
    principal: OWNER,
    runAs: (_, action) => action(),
    withRoles: refuse,
    login: refuse,
    log() {},
    spawn: refuse,
    tasks: { logLevel: refuse, ownRequest: refuse, serverState: refuse, cancelRequest: refuse },
    // fn:transform asks only whether it may run.
    surroundings: { modules: { root: "/", readsFiles: true } } as Services["surroundings"],
    readModule(path, caller) {
      const file = fileAt(absolute(path, caller), testCase);
      return file === undefined ? undefined : { uri: file, text: readFileSync(new URL(file), "utf8") };
    },
    declareUpdate: refuse,
    sleep: refuse,
    readResource(uri) {
      const file = fileAt(uri, testCase);
      return file === undefined ? undefined : readFileSync(new URL(file));
    },
  };
}

export function moduleLoaderOf(testCase: TestCase): ModuleLoader {
  return (namespace, locations, importer) => {
    const wanted = locations.map((location) => absolute(location, importer));
    return testCase.modules
      .filter(({ attributes: { uri, location, file } }) => {
        const isElsewhere =
          location && wanted.length > 0 && !wanted.includes(absolute(location, testCase.url));
        return uri === namespace && !isElsewhere && fileAt(file, testCase);
      })
      .map((module) => ({
        uri: module.attributes.location ?? module.attributes.file,
        text: contentOf(module),
      }));
  };
}
