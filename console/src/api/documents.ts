import { ApiError, getJson, request } from "./client.ts";

export type Entry =
  | { readonly uri: string; readonly collections: readonly string[] }
  | { readonly directory: string; readonly documents: number };

export interface Scope {
  readonly database: string;
  readonly directory?: string;
  readonly collection?: string;
}

export interface Address {
  readonly database: string;
  readonly uri: string;
}

export interface Metadata {
  readonly collections?: readonly string[];
  readonly permissions?: readonly {
    readonly "role-name": string;
    readonly capabilities: readonly string[];
  }[];
  readonly quality?: number;
  readonly metadataValues?: Readonly<Record<string, string>>;
}

export interface Content {
  readonly format: "xml" | "json" | "text" | "binary";
  readonly blob: Blob;
  /** Absent for a binary document. */
  readonly text?: string;
}

export interface Hit {
  readonly uri: string;
  readonly matches?: readonly {
    readonly "match-text": readonly (string | { readonly highlight: string })[];
  }[];
}

const DOCUMENTS = "/v1/documents";

export function browse(parameters: Scope & { from?: string; limit: number }, signal: AbortSignal) {
  return getJson<{ total: number; entries: Entry[]; next?: string }>(
    "/coppice/v1/browse",
    { ...parameters },
    signal,
  );
}

export function getCollections(database: string, text: string, signal: AbortSignal) {
  type Answer = { total: number; collections: { name: string; documents: number }[] };
  return getJson<Answer>("/coppice/v1/collections", { database, text }, signal);
}

export function search(
  parameters: Scope & { q: string; start: number; pageLength: number },
  signal: AbortSignal,
) {
  return getJson<{ total: number; results: Hit[] }>("/v1/search", { ...parameters, format: "json" }, signal);
}

export async function getContent(address: Address, signal?: AbortSignal): Promise<Content> {
  const response = await request("GET", DOCUMENTS, {
    parameters: { ...address },
    headers: { Accept: "*/*" },
    signal,
  });
  const format = response.headers.get("vnd.marklogic.document-format") as Content["format"];
  const blob = await response.blob();
  return { format, blob, text: format === "binary" ? undefined : await blob.text() };
}

export function getMetadata(address: Address, signal: AbortSignal) {
  return getJson<Metadata>(DOCUMENTS, { ...address, category: "metadata", format: "json" }, signal);
}

/** Undefined if there is no such document. Otherwise the headers with which a server that requires versions lets it change. */
async function precondition({ database, uri }: Address): Promise<Record<string, string> | undefined> {
  try {
    const version = (await request("HEAD", DOCUMENTS, { parameters: { database, uri } })).headers.get("ETag");
    return version ? { "If-Match": version } : {};
  } catch (error) {
    if (error instanceof ApiError && error.status === 404) return undefined;
    throw error;
  }
}

/** A document that is replaced keeps its metadata. `format` counts where the URI's extension says nothing. */
export async function putContent(
  { replaces, ...address }: Address & { replaces: boolean; collection?: string; format?: Content["format"] },
  content: Blob | string,
): Promise<void> {
  const headers = await precondition(address);
  if (headers && !replaces) throw new Error(`There is a document at ${address.uri} already`);
  // A blob of no type, so that the browser's guess does not decide the format.
  await request("PUT", DOCUMENTS, { parameters: address, headers, body: new Blob([content]) });
}

export async function putCollections(address: Address, collections: readonly string[]): Promise<void> {
  await request("PUT", DOCUMENTS, {
    parameters: { ...address, category: "collections" },
    json: { collections },
  });
}

export async function deleteDocument(address: Address): Promise<void> {
  await request("DELETE", DOCUMENTS, { parameters: { ...address }, headers: await precondition(address) });
}
