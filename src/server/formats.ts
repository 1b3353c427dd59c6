// Which format a client asks for. Each of MarkLogic's APIs has its own rule, on which its clients rely.
import type { IncomingMessage } from "node:http";

/** Of the REST API: XML, unless JSON is named before it. */
export function contentFormat({ headers }: IncomingMessage, query: URLSearchParams): "json" | "xml" {
  const named = query.get("format");
  if (named === "json" || named === "xml") return named;
  return /xml|json/.exec(headers.accept ?? "")?.[0] === "json" ? "json" : "xml";
}

/** JSON, unless XML is the first choice. */
export function errorFormat(request: IncomingMessage, query: URLSearchParams): "json" | "xml" {
  return firstErrorChoice(request, query.get("format")).includes("xml") ? "xml" : "json";
}

/** A media type, or the name of a format. Empty if the client has no wish. */
export function firstErrorChoice({ headers }: IncomingMessage, named?: string | null): string {
  return String(headers["x-error-accept"] ?? named ?? headers.accept ?? "").split(",")[0];
}
