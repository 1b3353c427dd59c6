import { setTimeout as delay } from "node:timers/promises";
import type { Listener } from "../connection.ts";
import type { Host } from "../host.ts";
import { Visit } from "../visit.ts";
import type { Reception } from "./reception.ts";

const POLL_MILLISECONDS = 20;

/** The connection of the session that has claimed the folder. Closing it gives the folder up. */
export class Owner extends Visit {
  private readonly reception: Reception;
  private readonly hurry = new AbortController();
  private closing: Promise<void> | undefined;

  constructor(host: Host, listener: Listener, reception: Reception) {
    super(host, listener, false);
    this.reception = reception;
    reception.serve(host);
  }

  /** A close that is not orderly also cuts short an earlier one's wait for guests and merges. */
  override close(orderly: boolean = true): Promise<void> {
    if (!orderly) this.hurry.abort();
    return (this.closing ??= this.giveUp());
  }

  private async giveUp(): Promise<void> {
    try {
      await super.close();
      while (!this.hurry.signal.aborted && this.reception.isBusy) await delay(POLL_MILLISECONDS);
    } finally {
      this.reception.dismiss();
      await this.host.close(this.hurry.signal).finally(() => this.reception.close());
    }
  }
}
