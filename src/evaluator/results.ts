import { itemText } from "../formats/serialize/item-text.ts";
import { parseParameter, type SerializationParameters } from "../formats/serialize/parameters.ts";
import { serialize } from "../formats/serialize/serialize.ts";
import { standardParameterName } from "../functions/xdmp/quote.ts";
import type { StatementInput, StatementResult } from "../host/requests.ts";
import type { QName } from "../model/atomic/qname.ts";
import type { Item } from "../model/item.ts";
import { OUTPUT_NAMESPACE, XDMP_NAMESPACE } from "../model/namespaces.ts";
import type { StaticContext } from "../xquery/context.ts";
import type { Statement } from "../xquery/program.ts";
import type { Evaluation } from "./evaluation.ts";
import { writeItemPart } from "./item-parts.ts";
import { toPortableSequence } from "./portable.ts";
import { ResponseWriter } from "./response.ts";
import { toResultValue } from "./result-values.ts";
import { arraySink, type Sink } from "./sink.ts";
import { typedLine } from "./typed-item.ts";
import { PageOutput } from "./web/page-output.ts";
import { Web } from "./web/web.ts";

export interface Results extends Sink {
  finish(): Omit<StatementResult, "next" | "options">;
}

/** Takes a statement's items in the form that its request asks for. */
export function resultsFor(
  { output, web: input }: StatementInput,
  statement: Partial<Statement>,
  evaluation: Evaluation,
  mayStream: () => boolean,
): Results {
  const response = (evaluation.response = new ResponseWriter(mayStream));
  const web = (evaluation.web = new Web(evaluation, input));
  const items = itemsFor(output, statement, response, web);
  return {
    add: items.add,
    savepoint() {
      const undos = [items.savepoint?.(), response.savepoint()];
      return () => undos.forEach((undo) => undo?.());
    },
    finish() {
      const finished = items.finish?.();
      web.moveHeadTo(response);
      return { ...finished, value: evaluation.value, web: input?.state, ...response.finish() };
    },
  };
}

function itemsFor(
  output: StatementInput["output"],
  { staticContext, mayBecomeUpdate: isScript }: Partial<Statement>,
  response: ResponseWriter,
  web: Web,
): Pick<Results, "add"> & Partial<Results> {
  if (output === "none") return { add: () => {} };
  if (typeof output === "object") return { add: (item) => writeItemPart(response, output.parts, item, isScript) };
  if (output === "typed") return { add: (item) => response.write(typedLine(item)) };
  if (output === "values") {
    const values: unknown[] = [];
    const { add, savepoint } = arraySink(values);
    return { add: (item) => add(toResultValue(item)), savepoint, finish: () => ({ values }) };
  }
  const items: Item[] = [];
  if (output === "items")
    return { ...arraySink(items), finish: () => ({ items: toPortableSequence(items) }) };
  if (output === "jsonl")
    return { add: (item) => response.write(`${serialize([item], { method: "json" })}\n`) };
  const parameters = staticContext && declaredParameters(staticContext);
  if (output === "page") return new PageOutput(web, response, parameters);
  if (!parameters) return { add: (item) => response.write(`${itemText(item)}\n`) };
  return { ...arraySink(items), finish: () => (response.append(`${serialize(items, parameters)}\n`), {}) };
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
  return [standardParameterName(name.trim()), value.join("=").trim()];
}
