import type { Exchange } from "../http/exchange.ts";
import type { Sequence } from "../model/item.ts";

/** Named values that outlive a request. Each is copied on the way in and out, and an empty one is removed. */
export interface Fields {
  get(name: string): Sequence;
  set(name: string, value: Sequence): void;
  names(): string[];
}

export interface ServerFields extends Fields {
  /** From now on, only a user with the privilege can see or change the field. */
  protect(name: string, privilege: string | undefined): void;
}

/** What a query can ask of the application server that runs it. */
export interface WebServices {
  /** Absent in a task or a command. */
  readonly exchange: Exchange | undefined;
  readonly serverFields: ServerFields;
  readonly sessionFields: Fields;
  /** It waits longer after each failure. */
  checkPassword(user: string, password: string): boolean;
  /** Gives the session a new id, and this user or none. */
  renewSession(user: string | undefined): void;
}
