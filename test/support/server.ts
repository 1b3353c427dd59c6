import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { library } from "./command.ts";

const CLI = fileURLToPath(new URL("../../dist/cli.js", import.meta.url));

/** Every user of a test server has it. */
export const PASSWORD = "a long secret";

export interface ServerSetup {
  /** For `coppice serve`, which runs in the folder of `files`. */
  readonly args?: readonly string[];
  readonly env?: NodeJS.ProcessEnv;
  readonly files?: Record<string, string | Uint8Array>;
  /** The roles of each user besides admin. */
  readonly users?: Record<string, readonly string[]>;
  /** As `config apply` takes them. They are applied before the users are made. */
  readonly configuration?: readonly object[];
}

export interface Sent extends RequestInit {
  /** By default admin; null for no credentials. */
  readonly user?: string | null;
  readonly json?: unknown;
  readonly form?: Record<string, string>;
}

/** A real `coppice serve` on a free port. */
export class TestServer {
  path = "";
  url = "";
  port = 0;
  stdout = "";
  stderr = "";
  child: ChildProcess | undefined;
  private readonly setup: ServerSetup;

  constructor(setup: ServerSetup) {
    this.setup = setup;
  }

  get data(): string {
    return join(this.path, "coppice-data");
  }

  async create(): Promise<void> {
    const { files = {}, users = {}, configuration = [] } = this.setup;
    this.path = realpathSync(mkdtempSync(join(tmpdir(), "coppice-test-")));
    for (const [name, content] of Object.entries(files)) this.write(name, content);
    await this.start();
    const accounts = Object.entries(users).map(([name, role]) => ({
      "user-name": name,
      password: PASSWORD,
      role,
    }));
    if (configuration.length + accounts.length > 0) await this.configure([...configuration, ...accounts]);
  }

  write(name: string, content: string | Uint8Array): void {
    mkdirSync(dirname(join(this.path, name)), { recursive: true });
    writeFileSync(join(this.path, name), content);
  }

  /** After `stop`, it takes the same port again. */
  async start(): Promise<void> {
    const args = [CLI, "serve", "--port", String(this.port), ...(this.setup.args ?? [])];
    const child = spawn(process.execPath, args, {
      cwd: this.path,
      env: { COPPICE_ADMIN_PASSWORD: PASSWORD, ...this.setup.env },
    });
    [this.child, this.stdout] = [child, ""];
    child.stderr.setEncoding("utf8").on("data", (text: string) => (this.stderr += text));
    this.url = await new Promise((resolve, reject) => {
      child.on("close", () => reject(new Error(`The server ended: ${this.stderr}`)));
      child.stdout.setEncoding("utf8").on("data", (text: string) => {
        const url = /Listening on (\S+)\n/.exec((this.stdout += text))?.[1];
        if (url) resolve(url);
      });
    });
    this.port = Number(new URL(this.url).port);
  }

  /** Returns the exit status. */
  async stop(signal: NodeJS.Signals = "SIGTERM"): Promise<number | null> {
    const { child } = this;
    if (!child) return null;
    this.child = undefined;
    const closed = child.exitCode === null && child.signalCode === null && once(child, "close");
    child.kill(signal);
    await closed;
    return child.exitCode;
  }

  async remove(): Promise<void> {
    await this.stop();
    rmSync(this.path, { recursive: true, force: true, maxRetries: 3 });
  }

  async configure(properties: object): Promise<void> {
    const db = await library.open(this.data);
    await db.configure(properties).finally(() => db.close());
  }

  fetch(path: string, { user = "admin", json, form, ...init }: Sent = {}): Promise<Response> {
    const headers = new Headers(init.headers);
    if (user !== null)
      headers.set("Authorization", `Basic ${Buffer.from(`${user}:${PASSWORD}`).toString("base64")}`);
    if (json !== undefined && !headers.has("Content-Type")) headers.set("Content-Type", "application/json");
    const body = form ? new URLSearchParams(form) : json === undefined ? init.body : JSON.stringify(json);
    const method = body === undefined ? "GET" : "POST";
    return fetch(this.url + path, { method, redirect: "manual", ...init, headers, body });
  }

  /** The items of a query that must succeed, as text. */
  async query(xquery: string, sent: Sent = {}, parameters = ""): Promise<string[]> {
    const response = await this.fetch(`/v1/eval${parameters}`, { form: { xquery }, ...sent });
    if (!response.ok) expect.fail(await response.text());
    return (await partsOf(response)).map(({ text }) => text);
  }
}

export async function partsOf(
  response: Response,
): Promise<{ headers: Record<string, string>; text: string }[]> {
  const boundary = /boundary=(.+)/.exec(response.headers.get("Content-Type") ?? "")?.[1];
  const parts = `\r\n${await response.text()}`.split(`\r\n--${boundary}`).slice(1, -1);
  return parts.map((part) => {
    const end = part.indexOf("\r\n\r\n");
    const lines = part.slice(2, end).split("\r\n");
    return {
      headers: Object.fromEntries(lines.map((line) => line.split(/: (.*)/s, 2))),
      text: part.slice(end + 4),
    };
  });
}

/** One server for all the tests of a file or a `describe`. */
export function sharedServer(setup: ServerSetup = {}): TestServer {
  const server = new TestServer(setup);
  beforeAll(() => server.create(), 60_000);
  afterAll(() => server.remove(), 60_000);
  return server;
}

/** A server for the running test alone. */
export async function ownServer(setup: ServerSetup = {}): Promise<TestServer> {
  const server = new TestServer(setup);
  onTestFinished(() => server.remove());
  await server.create();
  return server;
}
