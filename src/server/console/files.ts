// The console's own files, which `npm run build` puts beside this bundle. They hold no data, so anyone may have them.
import { randomBytes } from "node:crypto";
import { readFile } from "node:fs/promises";
import { extname, join } from "node:path";
import { HttpError } from "../errors.ts";
import type { Reply, Route } from "../route.ts";
import { leadsToConsole } from "./front-door.ts";

const FOLDER = join(import.meta.dirname, "console");
const FILE_NAME = /^(assets\/)?\w[\w.-]*$/;

const MEDIA_TYPES: Readonly<Partial<Record<string, string>>> = {
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".txt": "text/plain; charset=utf-8",
  ".svg": "image/svg+xml",
  ".woff2": "font/woff2",
};

const TO_CONSOLE: Reply = { status: 302, headers: { Location: "/console/" } };

export const fileRoutes: readonly Route[] = [
  {
    method: "GET",
    path: "/",
    privilege: "public",
    parameters: ["*"],
    isServed: leadsToConsole,
    isUrgent: true,
    doc: "Leads to /console/, unless the application has a page here.",
    handle: () => TO_CONSOLE,
  },
  {
    method: "GET",
    path: "/console",
    privilege: "public",
    doc: "Leads to /console/.",
    handle: () => TO_CONSOLE,
  },
  {
    method: "GET",
    path: "/console/*",
    privilege: "public",
    isUrgent: true,
    doc: "The web console and its files.",
    handle: ({ segments: { "*": name } }) => (name ? file(name) : page()),
  },
];

async function page(): Promise<Reply> {
  const nonce = randomBytes(16).toString("base64");
  const html = await read("index.html", "The console is not built: run npm run build");
  const headers = {
    "Content-Type": "text/html; charset=utf-8",
    "Content-Security-Policy": policy(nonce),
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
  };
  return { headers, body: html.toString().replaceAll("{nonce}", nonce) };
}

/** Scripts go by the nonce and not by 'self', which would also allow any document stored as JavaScript. */
function policy(nonce: string): string {
  return [
    "default-src 'none'",
    `script-src 'nonce-${nonce}' 'strict-dynamic'`,
    `style-src 'self' 'nonce-${nonce}'`,
    "img-src 'self' blob:",
    "font-src 'self'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
  ].join("; ");
}

async function file(name: string): Promise<Reply> {
  const type = MEDIA_TYPES[extname(name)];
  const missing = `The console has no file ${JSON.stringify(name)}`;
  if (!type || !FILE_NAME.test(name)) throw new HttpError(404, "REST-NOTFOUND", missing);
  // The name of an asset has the hash of its content.
  const caching = name.startsWith("assets/") ? "max-age=31536000, immutable" : "no-cache";
  return { headers: { "Content-Type": type, "Cache-Control": caching }, body: await read(name, missing) };
}

function read(name: string, missing: string): Promise<Buffer> {
  return readFile(join(FOLDER, name)).catch((error: NodeJS.ErrnoException) => {
    throw /ENOENT|ENAMETOOLONG/.test(error.code ?? "") ? new HttpError(404, "REST-NOTFOUND", missing) : error;
  });
}
