import { signal } from "@preact/signals";

export type Parameters = Readonly<Record<string, string | number | boolean | readonly string[] | undefined>>;

export interface RequestOptions {
  readonly parameters?: Parameters;
  readonly headers?: Readonly<Record<string, string>>;
  readonly json?: unknown;
  readonly body?: BodyInit;
  readonly signal?: AbortSignal;
}

export class ApiError extends Error {
  readonly status: number;
  readonly code: string | undefined;

  constructor(status: number, code: string | undefined, message: string) {
    super(message);
    this.status = status;
    this.code = code;
  }
}

/** Set when the server stops accepting the session's cookie. */
export const isRefused = signal(false);

export function urlOf(path: string, parameters: Parameters = {}): string {
  const pairs = Object.entries(parameters).flatMap(([name, value]) =>
    value === undefined ? [] : [value].flat().map((each) => `${name}=${encodeURIComponent(each)}`),
  );
  return pairs.length > 0 ? `${path}?${pairs.join("&")}` : path;
}

/** Every call of the server goes through here. Throws an `ApiError` unless it succeeds. */
export async function request(method: string, path: string, options: RequestOptions = {}): Promise<Response> {
  const { parameters, json, signal } = options;
  const headers = {
    Accept: "application/json",
    "X-Error-Accept": "application/json",
    // With it, a 401 has no challenge, so the browser shows no password box of its own.
    "X-Requested-With": "coppice-console",
    ...(json !== undefined && { "Content-Type": "application/json" }),
    ...options.headers,
  };
  const body = json === undefined ? options.body : JSON.stringify(json);
  const response = await fetch(urlOf(path, parameters), { method, headers, body, signal }).catch((error) => {
    throw signal?.aborted ? error : new ApiError(0, undefined, "The server does not answer. Is it running?");
  });
  if (response.status === 401) isRefused.value = true;
  if (!response.ok) throw await errorOf(response);
  return response;
}

export async function requestJson<Value>(method: string, path: string, options?: RequestOptions) {
  return (await (await request(method, path, options)).json()) as Value;
}

export function getJson<Value>(path: string, parameters?: Parameters, signal?: AbortSignal) {
  return requestJson<Value>("GET", path, { parameters, signal });
}

/** The body as it comes, in runs of whole lines. */
export async function* linesOf({ body }: Response): AsyncGenerator<string> {
  if (!body) return;
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    const cut = read.value.lastIndexOf("\n") + 1;
    if (cut > 0) yield unfinished + read.value.slice(0, cut);
    unfinished = (cut > 0 ? "" : unfinished) + read.value.slice(cut);
  }
}

async function errorOf(response: Response): Promise<ApiError> {
  const { errorResponse } = await response.json().catch(() => ({}));
  const code: string | undefined = errorResponse?.messageCode;
  const message: string =
    errorResponse?.messageDetail ??
    errorResponse?.message ??
    `The server answered with status ${response.status}`;
  // The codes of the HTTP layer say no more than the message does.
  return new ApiError(
    response.status,
    code?.match(/^(?!REST|MANAGE|SEC-AUTH).*/)?.[0],
    message.replace(`${code}: `, ""),
  );
}
