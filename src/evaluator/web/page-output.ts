// The items of a page as the body of its response.
import { encodeText } from "../../formats/encode-text.ts";
import { isUtf8Label, UTF8 } from "../../formats/encoding.ts";
import { isXmlType, mediaTypeOf, parameterOf } from "../../formats/media-types.ts";
import { itemText } from "../../formats/serialize/item-text.ts";
import { nodeBytes } from "../../formats/serialize/node.ts";
import type { SerializationParameters } from "../../formats/serialize/parameters.ts";
import { serialize } from "../../formats/serialize/serialize.ts";
import { isXml } from "../../functions/xdmp/quote.ts";
import type { Exchange, WebState } from "../../http/exchange.ts";
import { isNode, type Item } from "../../model/item.ts";
import { BINARY } from "../../model/nodes/kinds.ts";
import { contentKind, type XNode } from "../../model/nodes/node.ts";
import { describePart } from "../results/item-parts.ts";
import type { ResponseWriter } from "../results/response.ts";
import type { Web } from "./web.ts";

/** So many items wait, as a page often sets its content type or encoding after it has made them. */
const HELD_ITEMS = 256;
const TYPES_BY_METHOD: Readonly<Partial<Record<string, string>>> = {
  html: "text/html",
  xhtml: "text/html",
  text: "text/plain",
  json: "application/json",
};
/** Unless the page declares otherwise: text is escaped as in XML, but no `<script/>` is left for a browser to misread. */
const FOR_BROWSERS = {
  method: "xhtml",
  htmlVersion: 5,
  includeContentType: false,
  escapeUriAttributes: false,
} as const;

export class PageOutput {
  private readonly web: Web;
  private readonly state: WebState;
  private readonly response: ResponseWriter;
  private readonly declared: SerializationParameters | undefined;
  private held: Item[] = [];

  constructor(web: Web, response: ResponseWriter, declared: SerializationParameters | undefined) {
    this.web = web;
    this.state = (web.exchange as Exchange).state;
    this.response = response;
    this.declared = declared;
  }

  readonly add = (item: Item): void => {
    if (this.held.push(item) >= HELD_ITEMS) this.flush();
  };

  readonly savepoint = (): (() => void) => {
    const [held, { hasOutput }] = [[...this.held], this.state];
    return () => {
      this.held = held;
      this.state.hasOutput = hasOutput;
    };
  };

  readonly finish = (): object => (this.flush(), {});

  private flush(): void {
    const { state, response, declared } = this;
    const items = this.held.splice(0);
    state.contentType ??= declared?.mediaType ?? TYPES_BY_METHOD[declared?.method ?? ""];
    if (items.length > 0) state.contentType ??= describePart(items[0])[0];
    const type = state.contentType ?? "";
    const charset = parameterOf(type, "charset");
    const encoding = charset ?? state.encoding ?? declared?.encoding ?? UTF8;
    const isText = items.length > 0 && !isBinary(items[0]);
    if (isText && !charset) state.contentType = `${type}; charset=${encoding}`;
    if (state.contentType) response.setHeader("Content-Type", state.contentType);
    this.web.moveHeadTo(response);
    const parameters = this.parametersFor(type, encoding);
    for (const item of items) {
      const isFirst = !state.hasOutput;
      state.hasOutput = true;
      if (isBinary(item)) response.write(nodeBytes(item));
      else {
        const text =
          (isFirst ? "" : (declared?.itemSeparator ?? "\n")) + this.textOf(item, parameters, isFirst);
        const hasMark = isFirst && (declared?.byteOrderMark ?? /^utf-?16$/i.test(encoding));
        response.write(encoding === UTF8 && !hasMark ? text : encodeText(text, encoding, hasMark));
      }
    }
  }

  /** Nothing where the plain writer will do, which is quicker. */
  private parametersFor(type: string, encoding: string): SerializationParameters | undefined {
    const isHtml = mediaTypeOf(type) === "text/html" && !this.declared?.method;
    if (!isHtml && !this.declared && isUtf8Label(encoding)) return undefined;
    return { ...(isHtml && FOR_BROWSERS), ...this.declared, encoding };
  }

  private textOf(item: Item, parameters: SerializationParameters | undefined, isFirst: boolean): string {
    if (parameters?.method === "json" || parameters?.method === "adaptive")
      return serialize([item], parameters);
    if (!isXml(item)) return itemText(item);
    const isDocument = isFirst && isXmlType(this.state.contentType ?? "");
    if (!parameters) return (isDocument ? `<?xml version="1.0" encoding="UTF-8"?>\n` : "") + itemText(item);
    const omitXmlDeclaration = isDocument
      ? (parameters.omitXmlDeclaration ?? false)
      : parameters.omitXmlDeclaration;
    const text = serialize([item], { ...parameters, omitXmlDeclaration });
    // Pages write their own, as a string.
    return this.declared?.method && isFirst ? text : text.replace(/^<!DOCTYPE html>\n?/i, "");
  }
}

function isBinary(item: Item): item is XNode {
  return isNode(item) && contentKind(item) === BINARY;
}
