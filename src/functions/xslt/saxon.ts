// fn:transform, as Saxon-JS implements it. Values cross over as text.
import { createRequire } from "node:module";
import { serializeNode } from "../../formats/serialize/node.ts";
import { parseXmlFragment } from "../../formats/parse.ts";
import { XArray } from "../../model/array.ts";
import { QName } from "../../model/atomic/qname.ts";
import { type AtomicType, isAtomicType, typeOf } from "../../model/atomic/types.ts";
import { castText } from "../../model/cast.ts";
import { CoppiceError } from "../../model/errors.ts";
import { type Atomic, isAtomic, isNode, type Item, type Sequence } from "../../model/item.ts";
import { XMap } from "../../model/map.ts";
import { ELEMENT, DOCUMENT } from "../../model/nodes/kinds.ts";
import type { XNode } from "../../model/nodes/node.ts";
import { describeItem } from "../../model/types/describe.ts";
import { withBaseUri } from "../build-node.ts";
import { baseUri } from "../fn/accessors.ts";

interface Saxon {
  readonly XPath: { evaluate(expression: string, context: null, options: { params: object }): unknown };
  getPlatform(): { readFile(uri: unknown): string };
}

/** Gives the text of what a stylesheet includes or reads, or throws. */
export type TextReader = (uri: string) => string;

type Encoded = [kind: string, ...parts: unknown[]];

const ATOMIC_TYPES =
  "string untypedAtomic anyURI boolean integer decimal double float dateTime date time dayTimeDuration yearMonthDuration duration base64Binary hexBinary";

/** An XPath function that writes a sequence as nested arrays of strings. It is given itself, to recur. */
const ENCODE = `function($encode, $items) { array { $items ! (
  if (. instance of document-node()) then ["document", serialize(.)]
  else if (. instance of attribute()) then ["xs:untypedAtomic", string()]
  else if (. instance of node()) then ["node", serialize(.)]
  else if (. instance of map(*)) then array { "map", map:for-each(., function($k, $v) { $encode($encode, ($k, $v)) }) }
  else if (. instance of array(*)) then array:join((["array"], array:for-each(., function($v) { $encode($encode, $v) })))
  else if (. instance of xs:QName) then ["xs:QName", string(namespace-uri-from-QName(.)), string()]
  ${ATOMIC_TYPES.replace(/\w+/g, 'else if (. instance of xs:$&) then ["xs:$&", string()]')}
  else ["xs:string", string()]) } }`;

let saxon: Saxon | undefined;

/** The results by URI. That is also the base URI of each. */
export function transform(options: XMap, read: TextReader): XMap {
  const library = (saxon ??= loadSaxon());
  library.getPlatform().readFile = (uri) => read(String(uri));
  const input = new Input(library);
  const expression = `let $encode := ${ENCODE} return serialize($encode($encode, transform(${input.item(options)})), map { "method": "json" })`;
  const json = withSaxonErrors(() => library.XPath.evaluate(expression, null, { params: input.parameters }));
  const results = decode((JSON.parse(json as string) as Encoded[])[0]) as XMap;
  for (const [key, items] of results.entries()) {
    for (const node of items.filter(isNode)) withBaseUri(node, key === "output" ? undefined : String(key));
  }
  return results;
}

function loadSaxon(): Saxon {
  try {
    return createRequire(import.meta.url)("saxon-js") as Saxon;
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code !== "MODULE_NOT_FOUND") throw cause;
    throw new CoppiceError("FOXT0004", "XSLT needs the optional package saxon-js: run npm install saxon-js", {
      cause,
    });
  }
}

function withSaxonErrors<Result>(work: () => Result): Result {
  try {
    return work();
  } catch (cause) {
    if (cause instanceof CoppiceError) throw cause;
    const { code = "FOXT0002", message } = cause as { code?: unknown; message: string };
    throw new CoppiceError(String(code).replace(/^Q\{.*\}/, ""), message, { cause });
  }
}

/** Writes values as XPath, with all their text in parameters. */
class Input {
  readonly parameters: Record<string, unknown> = {};
  private count = 0;
  private readonly library: Saxon;

  constructor(library: Saxon) {
    this.library = library;
  }

  item(item: Item): string {
    if (isNode(item)) return this.node(item);
    if (item instanceof QName)
      return `QName(${this.parameter(item.namespace)}, ${this.parameter(String(item))})`;
    if (isAtomic(item) && isAtomicType(typeOf(item)))
      return `${typeOf(item)}(${this.parameter(String(item))})`;
    if (item instanceof XArray)
      return `[${item
        .members()
        .map((member) => this.sequence(member))
        .join()}]`;
    if (item instanceof XMap) {
      return `map { ${Array.from(item.entries(), ([key, value]) => `${this.item(key)} : ${this.sequence(value)}`).join()} }`;
    }
    throw new CoppiceError("FOXT0004", `Passing ${describeItem(item)} to a stylesheet is not supported`);
  }

  private sequence(items: Sequence): string {
    return `(${items.map((item) => this.item(item)).join()})`;
  }

  /** An element goes without its ancestors. A node that cannot stand alone goes as its value. */
  private node(node: XNode): string {
    if (node.kind !== DOCUMENT && node.kind !== ELEMENT)
      return `xs:untypedAtomic(${this.parameter(node.stringValue())})`;
    const params = { text: serializeNode(node) };
    const document = withSaxonErrors(() =>
      this.library.XPath.evaluate("parse-xml($text)", null, { params }),
    ) as object;
    const name = this.parameter(Object.assign(document, { _saxonBaseUri: baseUri(node) }));
    return node.kind === ELEMENT ? `${name}/*` : name;
  }

  private parameter(value: unknown): string {
    const name = `p${this.count++}`;
    this.parameters[name] = value;
    return `$${name}`;
  }
}

function decode([kind, ...parts]: Encoded): Item {
  const [text, name] = parts as string[];
  const sequences = (): Item[][] => (parts as Encoded[][]).map((items) => items.map(decode));
  switch (kind) {
    case "document":
      return parseXmlFragment(text);
    case "node":
      return parseXmlFragment(text).children()[0] ?? "";
    case "map":
      return XMap.from(sequences().map(([key, ...value]) => [key as Atomic, value]));
    case "array":
      return new XArray(sequences());
    case "xs:QName":
      return castText(name, kind, () => text);
    default:
      return castText(text, kind as AtomicType);
  }
}
