// fn:transform, as Saxon-JS implements it. Values cross over as text.
import { serializeNode } from "../../formats/serialize/node.ts";
import { parseXmlFragment } from "../../formats/parse.ts";
import { serialize } from "../../formats/serialize/serialize.ts";
import { XArray } from "../../model/array.ts";
import { QName } from "../../model/atomic/qname.ts";
import { type AtomicType, derivesFrom, isAtomicType, typeOf } from "../../model/atomic/types.ts";
import { castText } from "../../model/cast.ts";
import { CoppiceError } from "../../model/errors.ts";
import type { FunctionItem } from "../../model/function-item.ts";
import { type Atomic, isAtomic, isNode, type Item, type Sequence } from "../../model/item.ts";
import { XMap } from "../../model/map.ts";
import { DOCUMENT, ELEMENT, isAttached, TEXT } from "../../model/nodes/kinds.ts";
import type { XNode } from "../../model/nodes/node.ts";
import { describeItem } from "../../model/types/describe.ts";
import type { Services } from "../../xquery/context.ts";
import { withBaseUri } from "../../model/nodes/build.ts";
import { baseUri } from "../fn/accessors.ts";
import type { Parameter } from "./saxon-inside.ts";
import { saxonFor, type TextReader } from "./saxon-sandbox.ts";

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

/** The body of an XSLT function that calls function number $a0 with the members of the array $a1. */
export const CALL_OUT = `let $encode := ${ENCODE}
  return parse-json(js:callOut(serialize($encode($encode, ($a0, $a1)), map { "method": "json" })))?* ! (
  if (?1 = "document") then parse-xml-fragment(?2)
  else if (?1 = "node") then parse-xml-fragment(?2)/node()
  ${ATOMIC_TYPES.replace(/\w+/g, 'else if (?1 = "xs:$&") then xs:$&(?2)')}
  else ?2)`;

/** The results by URI. That is also the base URI of each. */
export function transform(
  options: XMap,
  services: Services,
  read: TextReader,
  functions: readonly FunctionItem[] = [],
): XMap {
  const input = new Input();
  const expression = `let $encode := ${ENCODE} return serialize($encode($encode, transform(${input.item(options)})), map { "method": "json" })`;
  const json = saxonFor(services).evaluate(expression, input.parameters, {
    read,
    callOut: (call) => callOut(functions, call),
  });
  const results = decode((JSON.parse(json) as Encoded[])[0]) as XMap;
  for (const [key, items] of results.entries()) {
    for (const node of items.filter(isNode)) withBaseUri(node, key === "output" ? undefined : String(key));
  }
  return results;
}

function callOut(functions: readonly FunctionItem[], json: string): string {
  const [index, args] = (JSON.parse(json) as Encoded[]).map(decode);
  const callee = functions.at(Number(index));
  if (!(args instanceof XArray) || callee?.arity !== args.members().length)
    throw new CoppiceError("FOXT0002", "The stylesheet has called a function that it does not have");
  return JSON.stringify(callee.call(...args.members()).map(encode));
}

function encode(item: Item): Encoded {
  if (isNode(item) && (isAttached(item.kind) || item.kind === TEXT))
    return ["xs:untypedAtomic", item.stringValue()];
  if (isNode(item)) return [item.kind === DOCUMENT ? "document" : "node", serialize([item])];
  if (isAtomic(item) && isAtomicType(typeOf(item))) {
    // Saxon-JS would round a 64-bit id as an integer.
    const type = derivesFrom(typeOf(item), "xs:integer")
      ? Number.isSafeInteger(Number(String(item)))
        ? "xs:integer"
        : "xs:untypedAtomic"
      : typeOf(item);
    return [type, String(item)];
  }
  throw unsupported(item);
}

function unsupported(item: Item): CoppiceError {
  return new CoppiceError("FOXT0004", `Passing ${describeItem(item)} to a stylesheet is not supported`);
}

/** Writes values as XPath, with all their text in parameters. */
class Input {
  readonly parameters: Parameter[] = [];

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
    throw unsupported(item);
  }

  private sequence(items: Sequence): string {
    return `(${items.map((item) => this.item(item)).join()})`;
  }

  /** An element goes without its ancestors. A node that cannot stand alone goes as its value. */
  private node(node: XNode): string {
    if (node.kind !== DOCUMENT && node.kind !== ELEMENT)
      return `xs:untypedAtomic(${this.parameter(node.stringValue())})`;
    const name = this.parameter({ xml: serializeNode(node), baseUri: baseUri(node) });
    return node.kind === ELEMENT ? `${name}/*` : name;
  }

  private parameter(value: Parameter): string {
    return `$p${this.parameters.push(value) - 1}`;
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
