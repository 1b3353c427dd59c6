import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished, vi } from "vitest";
import type * as Library from "../../src/index.ts";
import { newPlace, type Servers } from "./places.ts";

export const CLI = fileURLToPath(new URL("../../dist/cli.js", import.meta.url));

/** The built library, because it starts the built evaluator. */
export const library = (await import(new URL("../../dist/index.js", import.meta.url).href)) as typeof Library;

export interface Ending {
  readonly status: number | null;
  readonly stdout: string;
  readonly stderr: string;
}

/** A command under way. It is killed when the test ends. */
export class Running {
  readonly child: ChildProcessWithoutNullStreams;
  readonly ended: Promise<Ending>;
  stdout = "";
  stderr = "";

  constructor(cwd: string, args: readonly string[], env: NodeJS.ProcessEnv = {}) {
    this.child = spawn(process.execPath, [CLI, ...args], { cwd, env });
    this.child.stdout.setEncoding("utf8").on("data", (text: string) => (this.stdout += text));
    this.child.stderr.setEncoding("utf8").on("data", (text: string) => (this.stderr += text));
    this.ended = once(this.child, "close").then(([status]) => ({
      status,
      stdout: this.stdout,
      stderr: this.stderr,
    }));
    onTestFinished(() => void this.child.kill("SIGKILL"));
  }

  logged(text: string): Promise<void> {
    return until(() => expect(this.stderr).toContain(text));
  }

  kill(signal: NodeJS.Signals = "SIGKILL"): Promise<Ending> {
    this.child.kill(signal);
    return this.ended;
  }
}

export async function until(check: () => unknown): Promise<void> {
  await vi.waitFor(check, { timeout: 45_000, interval: 5 });
}

/** A temporary current folder with some files, which is removed when the test ends. */
export class Workspace {
  readonly path = realpathSync(mkdtempSync(join(tmpdir(), "coppice-test-")));
  /** The data folder, or that of a host. */
  readonly folder = join(this.path, "coppice-data");
  readonly data: string;
  readonly env: NodeJS.ProcessEnv;

  constructor(files: Record<string, string | Uint8Array> = {}, servers?: Servers) {
    ({ data: this.data, env: this.env } = newPlace(this.folder, servers));
    for (const [name, content] of Object.entries(files)) this.write(name, content);
    onTestFinished(() => rmSync(this.path, { recursive: true, force: true, maxRetries: 3 }));
  }

  write(name: string, content: string | Uint8Array): void {
    mkdirSync(dirname(join(this.path, name)), { recursive: true });
    writeFileSync(join(this.path, name), content);
  }

  start(...args: string[]): Running {
    return new Running(this.path, args, this.env);
  }

  coppice(...args: string[]): Promise<Ending> {
    return this.start(...args).ended;
  }

  /** The output of a query that must succeed. */
  async query(code: string): Promise<string> {
    const ending = await this.coppice("run", "-e", code);
    expect(ending).toMatchObject({ status: 0 });
    return ending.stdout.trimEnd();
  }

  async open(options?: Library.OpenOptions): Promise<Library.Database> {
    vi.stubEnv("COPPICE_HOST_FOLDER", this.folder);
    const db = await library.open(this.data, { blobs: this.env.COPPICE_BLOBS, ...options });
    onTestFinished(() => db.close());
    return db;
  }
}
