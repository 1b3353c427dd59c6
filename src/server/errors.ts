import { STATUS_CODES } from "node:http";
import { serializeNode } from "../formats/serialize/node.ts";
import { CoppiceError } from "../model/errors.ts";
import { ERROR_NAMESPACE } from "../model/namespaces.ts";
import { elementOf } from "../model/nodes/outline.ts";
import { asCoppiceError } from "../pool/error-report.ts";
import { json, type Reply, xml } from "./route.ts";

/** An error of the server's own. One from an evaluator gets its status from its code. */
export class HttpError extends CoppiceError {
  readonly status: number;
  readonly headers: Reply["headers"];

  constructor(status: number, code: string, message: string, headers?: Reply["headers"]) {
    super(code, message);
    this.status = status;
    this.headers = headers;
  }
}

export class ForbiddenRoute extends HttpError {
  constructor(user: string, privilege: string) {
    super(403, "SEC-PRIV", `The user ${JSON.stringify(user)} needs the privilege ${privilege}`);
  }
}

/** Clients compare the message with this, so the cause goes beside it. */
const FORBIDDEN = "You do not have permission to this method and URL.";

/** The first row that matches decides. Any other error is a 500. */
const STATUSES: readonly (readonly [status: number, codes: RegExp])[] = [
  [403, /^SEC-(PRIV|PERMDENIED|URIPRIV|COLPERM|NOADMIN)/],
  [404, /^(RESTAPI-NODOCUMENT|MANAGE-OBJNOTFOUND|TRGR-TRIGGERDNE|XDMP-(DOCNOTFOUND|NOSUCHDB))$/],
  [400, /^(COPPICE-(JOB|SQL)|TRGR-|XDMP-MUSTHAVEUPDATE$)/],
  [406, /^REST-UNACCEPTABLETYPE$/],
  [409, /^XDMP-(DEADLOCK|TXNLOST)$/],
  [412, /^RESTAPI-CONTENTWRONGVERSION$/],
  [413, /^COPPICE-TXNTOOLARGE$/],
  [415, /^REST-INVALIDMIMETYPE$/],
  [416, /^RESTAPI-INVALIDRANGE$/],
  [428, /^RESTAPI-CONTENTNOVERSION$/],
  [429, /^SEC-TOOMANYLOGINS$/],
  [503, /^(COPPICE-CLOSED|XDMP-MAXTASKS)$/],
  [
    400,
    /^(REST|RESTAPI|SEARCH|MANAGE|ADMIN|SEC)-|^XDMP-(DOC|JSON|URI|ENCODING|FRAGTOOLARGE|MULTIPART|MULTIROOT|DUPATTR|NOTXN|MUSTHAVEUPDATE|NEWSTAMP|OLDSTAMP|RANGEINDEX|\w+RIDXNOTFOUND)/,
  ],
];

/** In MarkLogic's form. */
export function errorReply(thrown: unknown, format: "json" | "xml"): Reply {
  const error = asCoppiceError(thrown);
  const { status, code, message: cause } = chosenByExtension(error) ?? describe(error);
  const [message, detail] = error instanceof ForbiddenRoute ? [FORBIDDEN, cause] : [cause];
  const reason = STATUS_CODES[status] ?? "Error";
  const reply =
    format === "json"
      ? json({
          errorResponse: {
            statusCode: status,
            status: reason,
            messageCode: code,
            message,
            messageDetail: detail,
            ...placeOf(error),
          },
        })
      : xml(
          errorXml({
            "status-code": String(status),
            status: reason,
            "message-code": code,
            message,
            ...(detail && { "message-detail": detail }),
          }),
        );
  return {
    ...reply,
    status,
    headers: { ...reply.headers, ...(error instanceof HttpError && error.headers) },
  };
}

interface Description {
  readonly status: number;
  readonly code: string;
  readonly message: string;
}

export function describe(error: CoppiceError): Description {
  const { location, value = [], qname } = error;
  const code = qname ? qname.local : error.markLogicCode;
  const listed = STATUSES.find(([, codes]) => codes.test(code))?.[0] ?? 500;
  const w3cCode = qname || error.code === code ? "" : `(err:${error.code}) `;
  const source = location?.uri === undefined ? "line " : `${location.uri}:`;
  const place = location ? ` at ${source}${location.line}:${location.column}` : "";
  // The stack of a fault of ours is for the log.
  const text = code === "COPPICE-INTERNAL" ? "The server's log has the cause" : error.message;
  return {
    status: error instanceof HttpError ? error.status : listed,
    code,
    message: [`${code}: ${w3cCode}${text}`, ...value.map(String)].join(" ") + place,
  };
}

/** Users' code picks the response with `fn:error((), "RESTAPI-SRVEXERR", (status, code, message))`. */
function chosenByExtension({ message, value = [], qname }: CoppiceError): Description | undefined {
  if (message !== "RESTAPI-SRVEXERR" && qname?.local !== "RESTAPI-SRVEXERR") return undefined;
  const [status, , text = ""] = value.map(String);
  return /^[45]\d\d$/.test(status)
    ? { status: Number(status), code: "RESTAPI-SRVEXERR", message: text }
    : undefined;
}

function placeOf({ location, sourceLine, frames }: CoppiceError): object | undefined {
  return location && { location, sourceLine, frames };
}

function errorXml(fields: Record<string, string>): string {
  return serializeNode(elementOf(["error", Object.entries(fields)], ERROR_NAMESPACE));
}
