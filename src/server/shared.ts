import type { Session } from "../host/session.ts";
import { Sessions } from "./apps/sessions.ts";
import { Authenticator } from "./authentication/authenticator.ts";
import { Bodies } from "./body.ts";
import { Transactions } from "./code/transactions.ts";
import type { Endpoint } from "./listener.ts";
import { removeAbandonedBodies } from "./documents/spool.ts";
import { Ports } from "./ports.ts";
import { type SiteFlags, Sites } from "./site.ts";
import { Traffic } from "./traffic.ts";

export interface ServerOptions extends Endpoint, SiteFlags {
  readonly maxRequests: number;
  readonly maxBodyMegabytes: number;
}

/** What all the ports of one server have in common. */
export class Shared {
  readonly session: Session;
  readonly authenticator = new Authenticator();
  readonly transactions: Transactions;
  readonly sessions = new Sessions();
  readonly bodies: Bodies;
  readonly traffic: Traffic;
  readonly sites: Sites;
  readonly ports: Ports;

  constructor(session: Session, options: ServerOptions) {
    removeAbandonedBodies(session.folderPath);
    this.session = session;
    this.bodies = new Bodies(options.maxBodyMegabytes);
    this.traffic = new Traffic(options.maxRequests);
    this.transactions = new Transactions(options.maxRequests);
    this.sites = new Sites(options);
    this.ports = new Ports(options, this);
  }

  /** Answers the requests under way, and then rolls back what clients have left open. */
  async close(): Promise<void> {
    await this.ports.close();
    await this.transactions.rollBackAll();
  }
}
