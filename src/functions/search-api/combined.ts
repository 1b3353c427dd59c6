// What a request's body asks: a structured query, a cts query, an example, or a combined query with options.
import { CTS_NAMESPACE } from "../../model/namespaces.ts";
import { childElements } from "../../model/nodes/children.ts";
import { ELEMENT, NULL, OBJECT } from "../../model/nodes/kinds.ts";
import { localOf, namespaceOf } from "../../model/nodes/names.ts";
import type { XNode } from "../../model/nodes/node.ts";
import type { CallContext } from "../../xquery/context.ts";
import { readQuery } from "../cts/queries.ts";
import { evaluateCalls } from "./cts-ast.ts";
import { type Example, exampleFromJson, exampleFromXml, QBE_NAMESPACE } from "./example.ts";
import { queryOf } from "./structured.ts";
import {
  type Content,
  contentOf,
  invalid,
  isSearchElement,
  type Tag,
  tagFromXml,
  unsupported,
} from "./tag.ts";
import { membersOf, tagFromJson } from "./tag-json.ts";

export class CombinedQuery {
  readonly texts: string[] = [];
  readonly queries: Content[] = [];
  /** Each overrides those before it. */
  readonly options: Tag[] = [];
  example: { readonly qbe: Example; readonly isJson: boolean } | undefined;
  private readonly context: CallContext;

  constructor(context: CallContext) {
    this.context = context;
  }

  add(document: XNode): this {
    const root = contentOf(document);
    if (root.kind === ELEMENT) this.addXml(root);
    else this.addJson(root);
    return this;
  }

  private addXml(element: XNode): void {
    const [namespace, local] = [namespaceOf(element.name), localOf(element.name)];
    if (namespace === CTS_NAMESPACE) this.queries.push(readQuery(element));
    else if (namespace === QBE_NAMESPACE) this.addExample(exampleFromXml(element), false);
    else if (!isSearchElement(element)) throw unsupported(`Q{${namespace}}${local} as a query`);
    else if (local === "search") childElements(element).forEach((child) => this.addXml(child));
    else if (local === "qtext") this.texts.push(element.stringValue());
    else (local === "options" ? this.options : this.queries).push(tagFromXml(element));
  }

  private addJson(object: XNode): void {
    if (object.kind !== OBJECT) throw invalid("A query in JSON is an object");
    for (const property of object.children().filter(({ kind }) => kind !== NULL)) {
      const key = localOf(property.name);
      if (key === "search") this.addJson(property);
      else if (key === "qtext") this.texts.push(...membersOf(property).map((text) => text.stringValue()));
      else if (key === "options") this.options.push(tagFromJson(key, property));
      else if (key === "ctsquery") this.queries.push(readQuery(property));
      else if (key === "ctsast") this.queries.push(...evaluateCalls(this.context, property).map(queryOf));
      else if (key.startsWith("$")) this.addExample(exampleFromJson(property, key), true);
      else if (key.endsWith("Query")) this.queries.push(readQuery(object));
      else this.queries.push(tagFromJson(key, property));
    }
  }

  private addExample(part: Example, isJson: boolean): void {
    const children = [
      ...(this.example?.qbe.children ?? []),
      ...(part.name === "$qbe" ? part.children : [part]),
    ];
    this.example = { qbe: { name: "$qbe", namespace: "", children }, isJson };
  }
}
