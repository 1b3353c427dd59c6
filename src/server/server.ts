import type { Session } from "../host/session.ts";
import { Authenticator } from "./authentication/authenticator.ts";
import { Bodies } from "./body.ts";
import { Transactions } from "./code/transactions.ts";
import { type Endpoint, Listener } from "./listener.ts";
import type { Shared } from "./shared.ts";
import type { Site } from "./site.ts";
import { Traffic } from "./traffic.ts";

export interface ServerOptions extends Endpoint {
  readonly port: number;
  readonly site: Site;
  readonly maxRequests: number;
  readonly maxBodyMegabytes: number;
}

/** The main port, and those of the servers in the configuration. */
export class Server {
  readonly shared: Shared;
  readonly main: Listener;
  private readonly options: ServerOptions;

  constructor(session: Session, options: ServerOptions) {
    this.options = options;
    this.shared = {
      session,
      authenticator: new Authenticator(),
      bodies: new Bodies(options.maxBodyMegabytes),
      traffic: new Traffic(options.maxRequests),
      transactions: new Transactions(),
    };
    this.main = new Listener(options.site, options, this.shared);
  }

  async start(): Promise<void> {
    await this.main.listen(this.options.port);
  }

  /** Answers the requests under way, until the deadline, and then rolls back what clients have left open. */
  async stop(deadline: AbortSignal): Promise<void> {
    await this.main.close(deadline);
    await this.shared.transactions.rollBackAll();
  }
}
