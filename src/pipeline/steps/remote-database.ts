// The ml: steps on a server, through the REST API.
import { type ImportOutcome, importOutcome, type ImportPolicy } from "../../database/import.ts";
import { parameterOf } from "../../formats/media-types.ts";
import type { Format } from "../../formats/mimetypes.ts";
import { type Part, readParts } from "../../formats/multipart-reader.ts";
import { parseDocument } from "../../formats/parse.ts";
import { nodeBytes } from "../../formats/serialize/node.ts";
import {
  basicAuthorization,
  type Credentials,
  type Header,
  headerValues,
  type HttpResponse,
} from "../../http/messages.ts";
import { QName } from "../../model/atomic/qname.ts";
import { stringOf } from "../../model/atomize.ts";
import { CoppiceError } from "../../model/errors.ts";
import type { Item } from "../../model/item.ts";
import { type DatabaseQuery, type Insertion, ServerFault } from "../model.ts";
import type { Step } from "./step.ts";

const TYPES: Readonly<Record<string, string>> = {
  xml: "application/xml",
  text: "text/plain",
  binary: "application/octet-stream",
};

type Query = [name: string, value: string][];

export class RemoteDatabase {
  private readonly step: Step;
  private readonly origin: string;
  private readonly credentials: Credentials;

  constructor(step: Step) {
    const [host, port] = [step.text("host").trim(), step.text("port").trim()];
    const address = `${host.includes("://") ? "" : "http://"}${/^[\da-f]*:[\da-f]*:/i.test(host) ? `[${host}]` : host}:${port}`;
    if (!/^\d+$/.test(port) || !/^https?:\/\/[^/@?#]+$/.test(address) || !URL.canParse(address))
      throw new ServerFault(
        "XDMP-ARG",
        'The option "host" must be the name of a server, and "port" a number',
      );
    this.step = step;
    this.origin = address;
    this.credentials = { username: step.text("user"), password: step.text("password") };
  }

  insert(insertion: Insertion, format: Format, policy: ImportPolicy): ImportOutcome {
    const { uri, document, metadata, database } = insertion;
    const query: Query = [
      ["uri", uri],
      ...metadata.collections.map((name): Query[number] => ["collection", name]),
    ];
    const headers: Header[] = [["content-type", TYPES[format]]];
    if (policy !== "replace") {
      const outcome = this.compare(insertion, policy);
      if (outcome !== "created") return outcome;
      headers.push(["if-none-match", "*"]);
    }
    const response = this.send("PUT", "/v1/documents", query, database, headers, nodeBytes(document));
    if (response.status !== 412) return this.checked(response).status === 201 ? "created" : "replaced";
    // Another writer came between the two requests.
    return this.compare(insertion, policy) === "unchanged" ? "unchanged" : "refused";
  }

  query({ module, variables, database }: DatabaseQuery): Item[] {
    const form = new URLSearchParams("code" in module ? { xquery: module.code } : { module: module.path });
    [...variables].forEach(([key, value], index) => {
      const { namespace, local } = QName.fromClarkName(key);
      const fields = { evn: namespace, evl: local, evt: "xs:string", evv: stringOf(value[0]) };
      for (const [name, text] of Object.entries(fields)) form.set(name + String(index), text);
    });
    const type: Header = ["content-type", "application/x-www-form-urlencoded"];
    const path = "code" in module ? "/v1/eval" : "/v1/invoke";
    const { headers, body } = this.checked(
      this.send("POST", path, [], database, [type], Buffer.from(String(form))),
    );
    const boundary = parameterOf(headerValues(headers, "content-type").join(), "boundary");
    return boundary === undefined || body.length === 0 ? [] : Array.from(readParts([body], boundary), itemOf);
  }

  private compare({ uri, document, metadata, database }: Insertion, policy: ImportPolicy): ImportOutcome {
    const response = this.send("GET", "/v1/documents", [["uri", uri]], database);
    if (response.status === 404) return "created";
    const { headers, body } = this.checked(response);
    const format = (headerValues(headers, "vnd.marklogic.document-format").at(0) ?? "xml") as Format;
    return importOutcome(
      { node: () => parseDocument(body, format), metadata },
      { node: () => document, metadata },
      policy,
    );
  }

  private send(
    method: string,
    path: string,
    query: Query,
    database: string | undefined,
    own: Header[] = [],
    body?: Uint8Array,
  ): HttpResponse {
    const { origin, credentials, step } = this;
    const parameters = new URLSearchParams(query);
    if (database !== undefined) parameters.set("database", database);
    const headers: Header[] = [...own, ["x-error-accept", "application/json"]];
    if (step.text("auth-method").toLowerCase() === "basic") headers.push(basicAuthorization(credentials));
    const url = origin + path + (parameters.size > 0 ? `?${String(parameters)}` : "");
    try {
      // This frees the evaluator's core, which the server needs if it has the same data folder.
      return step.environment.context.services.http({ method, url, headers, body, credentials });
    } catch (error) {
      throw error instanceof CoppiceError ? new ServerFault(error.code, error.message) : error;
    }
  }

  private checked(response: HttpResponse): HttpResponse {
    const { status, message: reason, body } = response;
    if (status < 300) return response;
    const { messageCode = "XDMP-HTTP", message = reason } = errorIn(body);
    const text = `${this.origin} answers ${status}: ${message}`;
    if (status === 401 || messageCode === "SEC-PRIV") throw new ServerFault("SEC-PRIV", text);
    const isOfServer =
      (status >= 502 && status <= 504) || /^(XDMP-(HTTP|CANCELED|NOSUCHDB)|REST-NOTFOUND)$/.test(messageCode);
    throw isOfServer ? new ServerFault(messageCode, text) : new CoppiceError(messageCode, text);
  }
}

function errorIn(body: Uint8Array): { messageCode?: string; message?: string } {
  try {
    return { ...(JSON.parse(Buffer.from(body).toString()) as { errorResponse?: object }).errorResponse };
  } catch {
    return {};
  }
}

function itemOf({ headers, bytes }: Part): Item {
  const primitive = headers.get("x-primitive");
  if (primitive === "binary()") return parseDocument(bytes, "binary");
  return headers.get("content-type")?.startsWith("application/xml")
    ? parseDocument(bytes, "xml")
    : bytes.toString();
}
