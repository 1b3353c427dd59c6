// The HTTP request that a module answers, as it passes between the server and an evaluator.
import type { Header } from "./messages.ts";

export interface WebRequest {
  readonly method: string;
  /** The path and query, after any rewriting. */
  readonly url: string;
  readonly originalUrl: string;
  /** Names and values in turn. */
  readonly rawHeaders: readonly string[];
  /** Only a page has it. */
  readonly body?: Uint8Array;
  readonly clientAddress: string;
  readonly port: number;
  readonly isSecure: boolean;
  /** The name of the application server. */
  readonly server: string;
}

/** What one statement leaves for the next. */
export interface WebState {
  /** Who has made the request, or has logged in since. */
  user: string;
  status?: number;
  reason?: string;
  contentType?: string;
  encoding?: string;
  errorFormat?: string;
  hasOutput?: boolean;
  session?: WebSession;
}

export interface WebSession {
  readonly id: string;
  /** Who has logged in, with application-level authentication. */
  readonly user?: string;
  /** Each value is a portable sequence in JSON. */
  readonly fields: ReadonlyMap<string, string>;
}

export interface WebInput {
  readonly request: WebRequest;
  readonly state: WebState;
}

export interface Exchange extends WebInput {
  /** Those that the running statement has added, and that are not yet sent. */
  readonly headers: Header[];
}

/** A browser sends a host's cookies to all its ports. */
export function sessionCookieName(port: number): string {
  return `SessionID-${port}`;
}

/** Neither is decoded. */
export function splitUrl(url: string): { path: string; query: string } {
  const mark = url.indexOf("?");
  return mark < 0 ? { path: url, query: "" } : { path: url.slice(0, mark), query: url.slice(mark + 1) };
}

/** What is not percent-encoded UTF-8 stays as it is. */
export function decodePath(path: string): string {
  return path.replace(/(%[\da-f]{2})+/gi, (escapes) => {
    try {
      return decodeURIComponent(escapes);
    } catch {
      return escapes;
    }
  });
}

export function cookieIn(header: string | undefined, name: string): string | undefined {
  const pair = header?.split(/;\s*/).find((each) => each.startsWith(`${name}=`));
  return pair?.slice(name.length + 1);
}
