import { randomBytes } from "node:crypto";
import type { Configuration } from "../../database/config/configuration.ts";
import { storedDigest } from "../../database/security/credentials.ts";

const MAX_TICKETS = 10_000;

interface Ticket {
  readonly user: string;
  readonly digest: string | undefined;
  readonly expiry: number;
}

/** Random tokens that stand for a user for a while, and no longer than the user's password. They are kept in memory. */
export class Tickets {
  readonly seconds: number;
  private readonly tickets = new Map<string, Ticket>();

  constructor(seconds: number) {
    this.seconds = seconds;
  }

  issue(user: string, configuration: Configuration): string {
    const token = randomBytes(24).toString("base64url");
    this.tickets.set(token, {
      user,
      digest: storedDigest(configuration, user),
      expiry: Date.now() + this.seconds * 1000,
    });
    if (this.tickets.size > MAX_TICKETS) this.revoke(this.tickets.keys().next().value);
    return token;
  }

  userOf(token: string | undefined, configuration: Configuration): string | undefined {
    const ticket = this.tickets.get(token ?? "");
    if (!ticket || ticket.expiry < Date.now()) return undefined;
    return ticket.digest !== undefined && ticket.digest === storedDigest(configuration, ticket.user)
      ? ticket.user
      : undefined;
  }

  revoke(token: string | undefined): void {
    this.tickets.delete(token ?? "");
  }
}
