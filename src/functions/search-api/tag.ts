// Options, structured queries and responses are small trees, whether they came as XML, as JSON or as text.
import { castText } from "../../model/cast.ts";
import { CtsQuery } from "../../model/cts/query.ts";
import { CoppiceError } from "../../model/errors.ts";
import type { TreeBuilder } from "../../model/nodes/builder.ts";
import { ATTRIBUTE, ELEMENT, TEXT } from "../../model/nodes/kinds.ts";
import { localOf, nameId, namespaceOf, prefixId } from "../../model/nodes/names.ts";
import { inScopeNamespaces } from "../../model/nodes/namespaces.ts";
import { contentRow, XNode } from "../../model/nodes/node.ts";
import { quote } from "../../model/types/describe.ts";
import { XSI_NAMESPACE } from "../../model/namespaces.ts";
import { buildNode } from "../../model/nodes/build.ts";

const SEARCH_NAMESPACE = "http://marklogic.com/appservices/search";

/** The tags whose text is XPath, and so needs the prefixes in scope. */
export const PATH_TAGS = ["path-index", "extract-path", "searchable-expression"];

/** A node is an element of another namespace, or part of a document. */
export type Content = Tag | string | XNode | CtsQuery;

type Attributes = Readonly<Record<string, string | number | undefined>>;

/** An element of the Search API's namespace. */
export class Tag {
  readonly name: string;
  readonly attributes: ReadonlyMap<string, string>;
  readonly content: readonly Content[];
  readonly namespaces: ReadonlyMap<string, string>;

  constructor(
    name: string,
    content: readonly (Content | undefined)[] = [],
    attributes: Attributes = {},
    namespaces: ReadonlyMap<string, string> = new Map(),
  ) {
    this.name = name;
    this.content = content.filter((each) => each !== undefined);
    this.attributes = new Map(
      Object.entries(attributes).flatMap(([key, value]) =>
        value === undefined ? [] : [[key, String(value)]],
      ),
    );
    this.namespaces = namespaces;
  }

  get text(): string {
    return this.content.filter((each) => typeof each === "string").join("");
  }

  get tags(): Tag[] {
    return this.content.filter((each) => each instanceof Tag);
  }

  all(...names: string[]): Tag[] {
    return this.tags.filter(({ name }) => names.includes(name));
  }

  first(...names: string[]): Tag | undefined {
    return this.all(...names).at(0);
  }

  descendants(name: string): Tag[] {
    return this.tags.flatMap((tag) => (tag.name === name ? [tag] : tag.descendants(name)));
  }

  /** The text of each child of that name, without the space around it. */
  texts(name: string): string[] {
    return this.all(name).map(({ text }) => text.trim());
  }

  /** An attribute, or else a child's text. */
  get(name: string): string | undefined {
    return this.attributes.get(name) ?? this.texts(name).at(0);
  }

  require(name: string): string {
    return this.get(name) ?? this.lacks(name);
  }

  flag(name: string, absent: boolean): boolean {
    const text = this.get(name);
    return text === undefined ? absent : (this.read(name, text, "xs:boolean") as boolean);
  }

  number(name: string): number | undefined {
    const text = this.get(name);
    return text === undefined ? undefined : Number(String(this.read(name, text, "xs:double")));
  }

  with(content: readonly Content[]): Tag {
    return new Tag(this.name, content, Object.fromEntries(this.attributes), this.namespaces);
  }

  lacks(what: string): never {
    throw invalid(`${this.name} lacks its ${what}`);
  }

  private read(name: string, text: string, type: "xs:boolean" | "xs:double"): unknown {
    try {
      return castText(text, type);
    } catch {
      throw invalid(`The ${name} of ${this.name} must be an ${type}, not ${quote(text)}`);
    }
  }
}

export function invalid(message: string): CoppiceError {
  return new CoppiceError("SEARCH-INVALARGS", message);
}

export function unsupported(what: string): CoppiceError {
  return new CoppiceError("SEARCH-UNSUPPORTED", `The Search API does not support ${what}`);
}

/** A tag that holds a value, or nothing without one. */
export function leaf(name: string, value: string | number | boolean | undefined): Tag | undefined {
  return value === undefined ? undefined : new Tag(name, [String(value)]);
}

/** A document's element or JSON value; any other node itself. */
export function contentOf(node: XNode): XNode {
  const content = new XNode(node.table, contentRow(node.table, node.row));
  return content.row === node.row ? node : (node.children().find(({ kind }) => kind === ELEMENT) ?? content);
}

export function isSearchElement({ kind, name }: XNode): boolean {
  return kind === ELEMENT && namespaceOf(name) === SEARCH_NAMESPACE;
}

export function tagFromXml(element: XNode): Tag {
  const name = localOf(element.name);
  const children = element.children();
  const hasElements = children.some(({ kind }) => kind === ELEMENT);
  const content = children.flatMap((child): Content[] => {
    if (child.kind === ELEMENT) return [isSearchElement(child) ? tagFromXml(child) : child];
    return child.kind !== TEXT || (hasElements && child.stringValue().trim() === "")
      ? []
      : [child.stringValue()];
  });
  const attributes = element
    .attributes()
    .filter((attribute) => namespaceOf(attribute.name) === "")
    .map((attribute) => [localOf(attribute.name), attribute.stringValue()] as const);
  const namespaces = PATH_TAGS.includes(name) ? inScopeNamespaces(element.table, element.row) : undefined;
  namespaces?.delete("");
  return new Tag(name, content, Object.fromEntries(attributes), namespaces);
}

export function tagToXml(tag: Tag): XNode {
  return buildNode((builder) => appendTag(builder, tag));
}

export function appendTag(builder: TreeBuilder, tag: Tag): void {
  builder.open(ELEMENT, nameId(SEARCH_NAMESPACE, tag.name), prefixId("search"));
  for (const [prefix, uri] of tag.namespaces) if (prefix !== "search") builder.namespace(prefix, uri);
  for (const [name, value] of tag.attributes) {
    if (name === "xsi:type") builder.leaf(ATTRIBUTE, nameId(XSI_NAMESPACE, "type"), value, prefixId("xsi"));
    else builder.leaf(ATTRIBUTE, nameId("", name), value);
  }
  for (const each of tag.content) {
    if (typeof each === "string") builder.text(each);
    else if (each instanceof Tag) appendTag(builder, each);
    else if (each instanceof CtsQuery) each.appendXml(builder);
    else builder.copy(each.table, each.row);
  }
  builder.close();
}
