import { itemText } from "../../formats/serialize/item-text.ts";
import { isLargeTree, streamTree } from "../../formats/serialize/node.ts";
import { parseParameter, type SerializationParameters } from "../../formats/serialize/parameters.ts";
import { serialize } from "../../formats/serialize/serialize.ts";
import { standardParameterName } from "../../functions/xdmp/quote.ts";
import type { StatementInput, StatementResult } from "../../host/requests.ts";
import { isNode, type Item } from "../../model/item.ts";
import { XDMP_NAMESPACE } from "../../model/namespaces.ts";
import type { Services, StaticContext } from "../../xquery/context.ts";
import { outputParameters } from "../../xquery/output-parameters.ts";
import type { Statement } from "../../xquery/program.ts";
import type { Evaluation, Frame } from "../evaluation.ts";
import { writeItemPart } from "./item-parts.ts";
import { toPortableSequence } from "../portable/portable.ts";
import { ResponseWriter } from "./response.ts";
import { toResultValue } from "./result-values.ts";
import { arraySink, type Sink } from "./sink.ts";
import { typedLine } from "./typed-item.ts";
import { PageOutput } from "../web/page-output.ts";
import { Web } from "../web/web.ts";

interface Results extends Sink {
  finish(): Omit<StatementResult, "next" | "options">;
}

/** Takes a statement's items in the form that its request asks for. */
export function resultsFor(
  { output, slice, web: input }: StatementInput,
  statement: Partial<Statement>,
  evaluation: Evaluation,
  frame: Frame,
): Results {
  const response = (evaluation.response = new ResponseWriter(() => !frame.transaction.isUpdate));
  const web = (evaluation.web = new Web(evaluation, input));
  const items = itemsFor(output, statement, response, web, (path, caller) =>
    evaluation.within(frame, () => evaluation.dynamicContext().services.readModule(path, caller)),
  );
  let index = 0;
  return {
    add: slice ? (item) => void (index++ >= slice.start && index <= slice.end && items.add(item)) : items.add,
    savepoint() {
      const saved = index;
      const undos = [items.savepoint?.(), response.savepoint(), () => (index = saved)];
      return () => undos.forEach((undo) => undo?.());
    },
    finish() {
      const finished = items.finish?.();
      web.moveHeadTo(response);
      return { value: evaluation.value, web: input?.state, ...finished, ...response.finish() };
    },
  };
}

function itemsFor(
  output: StatementInput["output"],
  { staticContext, mayBecomeUpdate: isScript }: Partial<Statement>,
  response: ResponseWriter,
  web: Web,
  readModule: Services["readModule"],
): Pick<Results, "add"> & Partial<Results> {
  if (output === "none") return { add: () => {} };
  if (typeof output === "object")
    return { add: (item) => writeItemPart(response, output.parts, item, isScript) };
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
  const parameters = staticContext && declaredParameters(staticContext, readModule);
  if (output === "page") return new PageOutput(web, response, parameters);
  if (!parameters) return { add: (item) => writeLine(response, item) };
  return { ...arraySink(items), finish: () => (response.append(`${serialize(items, parameters)}\n`), {}) };
}

function writeLine(response: ResponseWriter, item: Item): void {
  if (!isNode(item) || !isLargeTree(item)) return response.write(`${itemText(item)}\n`);
  streamTree(item, (piece) => response.write(piece.toString()));
  response.write("\n");
}

/** What the prolog says with `output:name "value"` or MarkLogic's `xdmp:output "name=value"`, if anything. */
function declaredParameters(
  context: StaticContext,
  readModule: Services["readModule"],
): SerializationParameters | undefined {
  const resolvePrefix = (prefix: string): string | undefined => context.namespaces.get(prefix);
  let parameters = outputParameters(context, readModule);
  for (const { name: option, value: text } of context.options) {
    if (option.namespace !== XDMP_NAMESPACE || option.local !== "output") continue;
    const [name, ...value] = text.split("=");
    parameters = {
      ...parameters,
      ...parseParameter(standardParameterName(name.trim()), value.join("=").trim(), resolvePrefix),
    };
  }
  return parameters;
}
