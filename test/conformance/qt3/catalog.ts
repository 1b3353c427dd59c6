import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { parseDocument } from "../../../src/formats/parse.ts";
import { ATTRIBUTE, ELEMENT } from "../../../src/model/nodes/kinds.ts";
import { localOf, namespaceOf } from "../../../src/model/nodes/names.ts";
import { inScopeNamespaces } from "../../../src/model/nodes/namespaces.ts";
import type { XNode } from "../../../src/model/nodes/node.ts";
import { nameMatcher } from "../suite.ts";

/** An element of the catalog as plain data, which can be sent to another process. */
export interface Entry {
  readonly name: string;
  /** `file` is an absolute URL. A prefixed `name` is written `{namespace}local`. */
  readonly attributes: Readonly<Record<string, string>>;
  readonly children: readonly Entry[];
  readonly text: string;
}

export interface TestCase {
  readonly name: string;
  readonly set: string;
  /** The URL of the test set's file. */
  readonly url: string;
  readonly dependencies: readonly Entry[];
  /** The children of its `environment`. */
  readonly environment: readonly Entry[];
  readonly modules: readonly Entry[];
  readonly test: Entry;
  readonly assertion: Entry;
}

const DOCUMENTATION = new Set(["description", "created", "modified", "link"]);

export function named(entries: readonly Entry[], name: string): Entry[] {
  return entries.filter((entry) => entry.name === name);
}

/** An entry's text, which may be in a file of its own. */
export function contentOf({ attributes, text }: Entry): string {
  return attributes.file ? new TextDecoder().decode(readFileSync(new URL(attributes.file))) : text;
}

export function readCases(directory: string, patterns: readonly string[]): TestCase[] {
  const catalog = readEntries(pathToFileURL(`${directory}/catalog.xml`).href);
  const isSelected = nameMatcher(patterns);
  return named(catalog, "test-set").flatMap(({ attributes: { name, file } }) => {
    if (isSelected(name)) return readSet(name, file, catalog);
    // Looking for a case's name in the text is much quicker than reading every set.
    const text = readFileSync(new URL(file), "latin1");
    const names = Array.from(
      text.matchAll(/<test-case\s[^>]*?name\s*=\s*["']([^"']+)/g),
      (match) => match[1],
    );
    return names.some(isSelected) ? readSet(name, file, catalog).filter((test) => isSelected(test.name)) : [];
  });
}

function readSet(set: string, url: string, catalog: readonly Entry[]): TestCase[] {
  const entries = readEntries(url);
  const environments = named([...entries, ...catalog], "environment");
  const setDependencies = named(entries, "dependency");
  const resolve = (environment: Entry) => {
    const { ref } = environment.attributes;
    const found = ref ? environments.find(({ attributes }) => attributes.name === ref) : environment;
    if (!found) throw new Error(`${set} refers to the unknown environment ${ref}`);
    return found.children;
  };
  return named(entries, "test-case").map(({ attributes, children }) => ({
    name: attributes.name,
    set,
    url,
    dependencies: [...setDependencies, ...named(children, "dependency")],
    environment: named(children, "environment").flatMap(resolve),
    modules: named(children, "module"),
    test: named(children, "test")[0],
    assertion: named(children, "result")[0].children[0],
  }));
}

export function readEntries(url: string): readonly Entry[] {
  const document = parseDocument(readFileSync(new URL(url)), "xml", { uri: url });
  return childEntries(document, url)[0].children;
}

function childEntries(parent: XNode, url: string): Entry[] {
  return parent
    .children()
    .filter((child) => child.kind === ELEMENT && !DOCUMENTATION.has(localOf(child.name)))
    .map((element) => {
      const children = childEntries(element, url);
      const text = children.length === 0 ? element.stringValue() : "";
      return { name: localOf(element.name), attributes: attributesOf(element, url), children, text };
    });
}

function attributesOf({ table, row }: XNode, url: string): Record<string, string> {
  const attributes: Record<string, string> = {};
  for (let next = row + 1, end = table.firstChild(row); next < end; next++) {
    const name = table.name(next);
    if (table.kind(next) === ATTRIBUTE && !namespaceOf(name)) attributes[localOf(name)] = table.value(next);
  }
  if (attributes.file) attributes.file = new URL(attributes.file, url).href;
  const [prefix, local] = attributes.name?.split(":") ?? [];
  const namespace = local && inScopeNamespaces(table, row).get(prefix);
  if (namespace) attributes.name = `{${namespace}}${local}`;
  return attributes;
}
