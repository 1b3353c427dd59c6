// Requests and responses as plain data, which can pass between processes.

export type Header = readonly [name: string, value: string];

export interface Credentials {
  readonly username: string;
  readonly password: string;
  /** By default, whichever of them the server asks for. */
  readonly method?: "basic" | "digest";
}

/** As node:tls names them. */
interface TlsOptions {
  readonly rejectUnauthorized?: boolean;
  readonly cert?: string;
  readonly key?: string;
  readonly passphrase?: string;
  readonly ciphers?: string;
}

export interface HttpRequest {
  readonly method: string;
  readonly url: string;
  readonly headers?: readonly Header[];
  readonly body?: Uint8Array;
  /** They answer a 401. To send Basic credentials unasked, add the header `basicAuthorization`. */
  readonly credentials?: Credentials;
  /** How many seconds the server may stay silent. */
  readonly timeout?: number;
  readonly tls?: TlsOptions;
}

export interface HttpResponse {
  readonly status: number;
  readonly message: string;
  /** Their names are in lower case. */
  readonly headers: readonly Header[];
  readonly body: Uint8Array;
}

export type Send = (request: HttpRequest) => Promise<HttpResponse>;

/** `name` is in lower case. */
export function headerValues(headers: readonly Header[], name: string): string[] {
  return headers.filter(([each]) => each.toLowerCase() === name).map(([, value]) => value);
}

export function withoutHeaders(headers: readonly Header[], ...names: string[]): Header[] {
  return headers.filter(([name]) => !names.includes(name.toLowerCase()));
}

/** Node's `rawHeaders` alternate between names and values. */
export function headersOfRaw(raw: readonly string[]): Header[] {
  return Array.from({ length: raw.length / 2 }, (_, index) => [raw[2 * index], raw[2 * index + 1]]);
}

export function basicAuthorization({ username, password }: Credentials): Header {
  return ["authorization", `Basic ${Buffer.from(`${username}:${password}`).toString("base64")}`];
}

/** For a message that people will read. */
export function withoutPassword(text: string): string {
  return text.replace(/(\/\/[^\s/:]*:)[^\s/]*@/g, "$1***@");
}
