import { itemText } from "../formats/serialize/item-text.ts";
import { parseParameter, type SerializationParameters } from "../formats/serialize/parameters.ts";
import { serialize } from "../formats/serialize/serialize.ts";
import type { StatementInput, StatementResult } from "../host/requests.ts";
import type { QName } from "../model/atomic/qname.ts";
import type { Item } from "../model/item.ts";
import { OUTPUT_NAMESPACE, XDMP_NAMESPACE } from "../model/namespaces.ts";
import type { StaticContext } from "../xquery/context.ts";
import type { Statement } from "../xquery/program.ts";
import { host } from "./host-calls.ts";
import { toPortableSequence } from "./portable.ts";
import { toResultValue } from "./result-values.ts";
import { arraySink, type Sink } from "./sink.ts";

const CHUNK_LENGTH = 64 * 1024;

/** Stops a query whose reader has gone. It is no CoppiceError, so the query cannot catch it. */
export class OutputUnwanted extends Error {}

export interface Results extends Sink {
  finish(): Omit<StatementResult, "next" | "options">;
}

export function resultsFor(
  output: StatementInput["output"],
  { staticContext }: Partial<Statement>,
  mayStream: () => boolean,
): Results {
  if (output === "none") return { add: () => {}, savepoint: () => () => {}, finish: () => ({}) };
  if (output === "values") {
    const values: unknown[] = [];
    const { add, savepoint } = arraySink(values);
    return { add: (item) => add(toResultValue(item)), savepoint, finish: () => ({ values }) };
  }
  const items: Item[] = [];
  if (output === "items")
    return { ...arraySink(items), finish: () => ({ items: toPortableSequence(items) }) };
  if (output === "jsonl") return lines(mayStream, (item) => serialize([item], { method: "json" }));
  const parameters = staticContext && declaredParameters(staticContext);
  if (!parameters) return lines(mayStream, itemText);
  return { ...arraySink(items), finish: () => ({ text: `${serialize(items, parameters)}\n` }) };
}

function lines(mayStream: () => boolean, textOf: (item: Item) => string): Results {
  let text = "";
  let chunksStreamed = 0;
  const add = (item: Item): void => {
    text += `${textOf(item)}\n`;
    if (text.length < CHUNK_LENGTH || !mayStream()) return;
    const chunk = { index: chunksStreamed++, text };
    text = "";
    if (!host.output(chunk)) throw new OutputUnwanted();
  };
  const savepoint = (): (() => void) => {
    const [kept, chunks] = [text, chunksStreamed];
    return () => (text = chunks === chunksStreamed ? kept : "");
  };
  return { add, savepoint, finish: () => ({ text, chunksStreamed }) };
}

/** What the prolog says with `output:name "value"` or MarkLogic's `xdmp:output "name=value"`, if anything. */
function declaredParameters(staticContext: StaticContext): SerializationParameters | undefined {
  const resolvePrefix = (prefix: string): string | undefined => staticContext.namespaces.get(prefix);
  let parameters: SerializationParameters | undefined;
  for (const { name, value } of staticContext.options) {
    const declared = parameterIn(name, value);
    if (declared) parameters = { ...parameters, ...parseParameter(...declared, resolvePrefix) };
  }
  return parameters;
}

function parameterIn(option: QName, text: string): [name: string, value: string] | undefined {
  if (option.namespace === OUTPUT_NAMESPACE) return [option.local, text];
  if (option.namespace !== XDMP_NAMESPACE || option.local !== "output") return undefined;
  const [name, ...value] = text.split("=");
  return [name.trim(), value.join("=").trim()];
}
