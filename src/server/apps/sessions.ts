import { storedDigest } from "../../database/security/credentials.ts";
import { sessionCookieName, type WebSession } from "../../http/exchange.ts";
import type { Call } from "../call.ts";

/** Beyond this, the sessions that were used longest ago are forgotten. */
const MAX_BYTES = 128 * 2 ** 20;
const BYTES_OF_EMPTY_SESSION = 512;

interface Kept {
  readonly session: WebSession;
  /** The user whose session it is, if any, and the digest of their password: a new password ends the session. */
  readonly owner: string | undefined;
  readonly digest: string | undefined;
  readonly bytes: number;
  expiry: number;
}

/** The sessions of all application servers. They are kept in memory. */
export class Sessions {
  /** By server and id. The most recently used is last. */
  private readonly kept = new Map<string, Kept>();
  private bytes = 0;

  /** That which the request's cookie names. `user` is who HTTP authentication has shown it to come from. */
  find(call: Call, user: string | undefined): WebSession | undefined {
    const id = call.cookie(sessionCookieName(call.port));
    const kept = id === undefined ? undefined : this.kept.get(keyOf(call, id));
    if (!kept || kept.owner !== (user ?? kept.session.user)) return undefined;
    this.remove(keyOf(call, kept.session.id));
    if (kept.expiry < Date.now() || kept.digest !== digestOf(call, kept.owner)) return undefined;
    this.add(call, kept);
    return kept.session;
  }

  /** Keeps what a statement has changed. The session's other requests may have changed other fields meanwhile. */
  update(call: Call, user: string | undefined, before: WebSession | undefined, after: WebSession): void {
    const stored = before && this.remove(keyOf(call, before.id));
    // Another request has logged out, and this one must not undo that.
    if (before?.id === after.id && !stored) return;
    const fields = new Map(stored?.session.id === after.id ? stored.session.fields : after.fields);
    for (const name of before?.fields.keys() ?? []) if (!after.fields.has(name)) fields.delete(name);
    for (const [name, value] of after.fields) if (value !== before?.fields.get(name)) fields.set(name, value);
    const bytes = [...fields].flat().reduce((sum, text) => sum + text.length, BYTES_OF_EMPTY_SESSION);
    const owner = user ?? after.user;
    this.add(call, { session: { ...after, fields }, owner, digest: digestOf(call, owner), bytes, expiry: 0 });
  }

  private add(call: Call, kept: Kept): void {
    kept.expiry = Date.now() + call.site.properties["session-timeout"] * 1000;
    this.kept.set(keyOf(call, kept.session.id), kept);
    this.bytes += kept.bytes;
    for (const [key, { expiry }] of this.kept) {
      if (this.bytes <= MAX_BYTES && expiry >= Date.now()) break;
      this.remove(key);
    }
  }

  private remove(key: string): Kept | undefined {
    const kept = this.kept.get(key);
    this.kept.delete(key);
    this.bytes -= kept?.bytes ?? 0;
    return kept;
  }
}

function keyOf({ site }: Call, id: string): string {
  return `${site.name} ${id}`;
}

function digestOf({ configuration }: Call, user: string | undefined): string | undefined {
  return user === undefined ? undefined : storedDigest(configuration, user);
}
