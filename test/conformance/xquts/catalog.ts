import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { type Entry, named, readEntries } from "../qt3/catalog.ts";

/** One query of a case. It sees what earlier ones have changed. */
export interface State {
  readonly query: string;
  /** Source IDs by variable: of the documents to bind, and of the URIs to bind. */
  readonly documents: ReadonlyMap<string, string>;
  readonly uris: ReadonlyMap<string, string>;
  /** Any one of these results or errors is right. With neither, the query must only succeed. */
  readonly outputs: readonly { readonly compare: string; readonly text: string }[];
  readonly errors: readonly string[];
}

export interface UpdateCase {
  readonly name: string;
  readonly group: string;
  /** Those that its groups ask for. */
  readonly features: readonly string[];
  readonly states: readonly State[];
}

export interface Catalog {
  readonly cases: readonly UpdateCase[];
  /** Paths by source ID. */
  readonly sources: ReadonlyMap<string, string>;
}

export function readCatalog(directory: string): Catalog {
  const entries = readEntries(pathToFileURL(`${directory}/XQUTSCatalog.xml`).href);
  const sources = named(entries, "sources").flatMap(({ children }) => named(children, "source"));
  return {
    cases: named(entries, "test-group").flatMap((group) => casesOf(group, [], directory)),
    sources: new Map(sources.map(({ attributes }) => [attributes.ID, `${directory}/${attributes.FileName}`])),
  };
}

function casesOf(
  { attributes, children }: Entry,
  inherited: readonly string[],
  directory: string,
): UpdateCase[] {
  const needed = named(children, "GroupInfo")
    .flatMap((info) => named(info.children, "depends-on"))
    .flatMap((dependency) => dependency.children)
    .filter((feature) => feature.attributes.supported !== "false");
  const features = [...inherited, ...needed.map(({ text }) => text.trim())];
  const own = named(children, "test-case").map((test) => ({
    name: test.attributes.name,
    group: attributes.name,
    features,
    states: named(test.children, "state")
      .toSorted((a, b) => Number(a.attributes.time) - Number(b.attributes.time))
      .map((state) => stateOf(state, test.attributes.FilePath, directory)),
  }));
  return [...own, ...named(children, "test-group").flatMap((group) => casesOf(group, features, directory))];
}

function stateOf({ children }: Entry, folder: string, directory: string): State {
  const read = (path: string) => new TextDecoder().decode(readFileSync(`${directory}/${path}`));
  const bindings = (name: string) =>
    new Map(named(children, name).map(({ attributes, text }) => [attributes.variable, text.trim()]));
  return {
    query: read(`Queries/XQuery/${folder}${named(children, "query")[0].attributes.name}.xq`),
    documents: bindings("input-file"),
    uris: bindings("input-URI"),
    outputs: named(children, "output-file").map(({ attributes, text }) => ({
      compare: attributes.compare,
      text: read(`ExpectedTestResults/${folder}${text.trim()}`),
    })),
    errors: named(children, "expected-error").map(({ text }) => text.trim()),
  };
}
