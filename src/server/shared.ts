import type { Session } from "../host/session.ts";
import type { Authenticator } from "./authentication/authenticator.ts";
import type { Bodies } from "./body.ts";
import type { Transactions } from "./code/transactions.ts";
import type { Traffic } from "./traffic.ts";

/** What all the ports of one server have in common. */
export interface Shared {
  readonly session: Session;
  readonly authenticator: Authenticator;
  readonly bodies: Bodies;
  readonly traffic: Traffic;
  readonly transactions: Transactions;
}
