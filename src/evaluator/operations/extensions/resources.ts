import { formatOf } from "../../../formats/node-format.ts";
import { responseHeaders } from "../../../functions/http/headers.ts";
import { stringOf } from "../../../model/atomize.ts";
import { CoppiceError } from "../../../model/errors.ts";
import { MutableMap } from "../../../model/marklogic-values.ts";
import type { XNode } from "../../../model/nodes/node.ts";
import type { ResponseWriter } from "../../results/response.ts";
import { type Body, type Entity, entityOf, isMultipart, partsOf, wholeBody } from "../documents/body.ts";
import { parseContent, represent, TYPES, typeWithCharset, writePieces } from "../documents/content.ts";
import { ResponseParts } from "../documents/parts.ts";
import type { Pairs } from "../documents/settings.ts";
import type { Operation, OperationContext } from "../operation.ts";
import { ExtensionCall } from "./extension.ts";
import type { Library } from "./library.ts";

interface ResourceCall {
  readonly library: Library;
  readonly name: string;
  readonly method: string;
  readonly parameters: Pairs;
  readonly accept?: string;
  /** That of a PUT or a POST. */
  readonly body?: Body;
}

export const readResource: Operation<ResourceCall, void> = { updates: false, run: callResource };
export const changeResource: Operation<ResourceCall, void> = { updates: true, run: callResource };

function callResource(
  { library, name, method, parameters, accept, body }: ResourceCall,
  { context, transaction, response }: OperationContext,
): void {
  const call = new ExtensionCall({ library, kind: "resource", name }, parameters, accept, context);
  const inputs =
    body && entitiesOf(body).map((entity) => parseContent(entity, {}, transaction.configuration));
  if (inputs)
    call.setList(
      "input-types",
      inputs.map(({ type }) => type),
    );
  const rest = inputs ? [inputs.map(({ node }) => node)] : [];
  const nodes = call.call(call.isScript ? method : method.toLowerCase(), ...rest);
  setHead(call, response);
  const wantsParts = accept?.includes("multipart/") ?? false;
  writeResult(nodes, call.types("output-types"), nodes.length > 1 || wantsParts, response);
}

function entitiesOf(body: Body): Entity[] {
  if (isMultipart(body)) return Array.from(partsOf(body), entityOf);
  return [wholeBody(body)].filter(({ bytes }) => bytes.length > 0);
}

function setHead(call: ExtensionCall, response: ResponseWriter): void {
  const status = call.texts("output-status").at(0);
  if (status !== undefined && !/^[2-5]\d\d$/.test(status))
    throw new CoppiceError(
      "RESTAPI-INVALIDRESULT",
      `The output-status ${JSON.stringify(status)} is no HTTP status`,
    );
  if (status !== undefined) response.status = Number(status);
  for (const headers of call.items("output-headers")) {
    if (!(headers instanceof MutableMap))
      throw new CoppiceError("RESTAPI-INVALIDRESULT", "The output-headers must be a map");
    for (const [name, values] of headers.entries)
      for (const value of values) response.headers.push(...responseHeaders(name, stringOf(value)));
  }
}

function writeResult(
  nodes: readonly XNode[],
  types: readonly string[],
  inParts: boolean,
  response: ResponseWriter,
): void {
  const results = nodes.map((node, index) =>
    represent({ node, type: types.at(index) ?? types.at(-1) ?? TYPES[formatOf(node)] }),
  );
  if (inParts && results.length > 0) {
    const parts = new ResponseParts(response);
    for (const { type, pieces } of results) parts.write({ "Content-Type": type }, ...pieces);
    return parts.end();
  }
  response.status ??= 200;
  for (const result of results) {
    response.setHeader("Content-Type", typeWithCharset(result));
    writePieces(response, result.pieces);
  }
}
