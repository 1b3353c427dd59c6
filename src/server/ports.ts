import { appServersOf, MAIN_SERVER } from "../database/config/app-server.ts";
import { asCoppiceError } from "../pool/error-report.ts";
import { type Endpoint, Listener } from "./listener.ts";
import type { Shared } from "./shared.ts";

/** Another process or host can change the configuration too. */
const POLL_MILLISECONDS = 250;
const DRAIN_MILLISECONDS = 20_000;

/** Keeps a port open for each enabled server of the configuration. */
export class Ports {
  private readonly endpoint: Endpoint;
  private readonly shared: Shared;
  private readonly listeners = new Map<number, Listener>();
  /** Those that could not be opened, and are tried again. */
  private readonly failures = new Map<string, unknown>();
  private readonly closing = new Set<Promise<unknown>>();
  private following: Promise<unknown> = Promise.resolve();
  private poll: NodeJS.Timeout | undefined;
  private main: Listener | undefined;

  constructor(endpoint: Endpoint, shared: Shared) {
    this.endpoint = endpoint;
    this.shared = shared;
  }

  /** Returns the main port's URL. Only that port must open. */
  async open(mainPort: number): Promise<string> {
    const main = new Listener(MAIN_SERVER, this.endpoint, this.shared);
    await main.listen(mainPort);
    this.main = main;
    this.poll = setInterval(() => void this.follow().catch(() => {}), POLL_MILLISECONDS);
    await this.follow();
    return main.url;
  }

  /** Resolves when the ports are as the latest configuration says. Rejects if that of the named server is not open. */
  async follow(name?: string): Promise<void> {
    await (this.following = this.following.catch(() => {}).then(() => this.adjust()));
    if (name !== undefined && this.failures.has(name)) throw this.failures.get(name);
  }

  /** Resolves when the requests under way are answered, or are cut off for taking too long. */
  async close(): Promise<void> {
    clearInterval(this.poll);
    const { main } = this;
    this.main = undefined;
    if (main) this.drain(main);
    for (const listener of this.listeners.values()) this.drain(listener);
    await Promise.all(this.closing);
  }

  private async adjust(): Promise<void> {
    if (!this.main) return;
    const servers = appServersOf(await this.shared.session.configuration()).slice(1);
    // Closing does not wait for that answer, which can take a minute when the store is away.
    if (!this.main) return;
    const wanted = new Map(
      servers.filter(({ enabled }) => enabled).map((server) => [server.port, server["server-name"]]),
    );
    for (const [port, listener] of this.listeners) {
      if (wanted.get(port) === listener.name) continue;
      this.listeners.delete(port);
      this.drain(listener);
    }
    for (const [port, name] of wanted) if (!this.listeners.has(port)) await this.listen(port, name);
  }

  private async listen(port: number, name: string): Promise<void> {
    const listener = new Listener(name, this.endpoint, this.shared);
    try {
      await listener.listen(port);
      if (this.main) this.listeners.set(port, listener);
      else this.drain(listener);
      this.failures.delete(name);
    } catch (error) {
      const message = `The server ${name} is not listening. ${asCoppiceError(error).message}`;
      if (!this.failures.has(name)) this.shared.session.log({ level: "error", message });
      this.failures.set(name, error);
    }
  }

  private drain(listener: Listener): void {
    const closed: Promise<unknown> = listener
      .close(AbortSignal.timeout(DRAIN_MILLISECONDS))
      .then(() => this.closing.delete(closed));
    this.closing.add(closed);
  }
}
