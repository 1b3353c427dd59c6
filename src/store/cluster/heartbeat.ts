import { evictedError, type Journal } from "./journal.ts";
import type { Peers, Reports } from "./peers.ts";
import { APPLICATION, type Postgres, type Statement } from "./postgres.ts";

interface Beat {
  readonly id: string;
  readonly reports: Reports;
  readonly isExpired: boolean;
}

const LEASE = "$2 * interval '1 ms'";

/** Renews a host's row in `hosts`, by PostgreSQL's clock, and finds the hosts that have not renewed theirs. */
export class Heartbeat {
  private readonly postgres: Postgres;
  private readonly journal: Journal;
  private readonly peers: Peers;
  private readonly leaseMilliseconds: number;

  constructor(postgres: Postgres, journal: Journal, peers: Peers, leaseMilliseconds: number) {
    this.postgres = postgres;
    this.journal = journal;
    this.peers = peers;
    this.leaseMilliseconds = leaseMilliseconds;
  }

  /** From now on no write is pruned before this host has heard it. */
  async enrol(): Promise<void> {
    await this.postgres.query({
      text: `insert into hosts values ($1, now() + ${LEASE}, 0, '{}') on conflict do nothing`,
      values: [this.peers.id, this.leaseMilliseconds],
    });
  }

  /** Returns the hosts to evict. After a restart of PostgreSQL, all get the time to find it again. */
  async beat(): Promise<string[]> {
    const { postgres, peers } = this;
    const known = [...peers.others];
    // A beat that a crash loses leaves only older, safer figures, so it need not wait for the disk.
    const beats = await postgres.query<Beat>({
      name: "beat",
      text: `with renewed as (update hosts set expires = now() + ${LEASE}, heard = $3, reports = $4 where id = $1)
        select id, reports, greatest(expires, pg_postmaster_start_time() + ${LEASE}) < now() as "isExpired",
          set_config('synchronous_commit', 'off', true) from hosts`,
      values: [peers.id, this.leaseMilliseconds, this.journal.heard, JSON.stringify(peers.ownReports)],
    });
    peers.lastReports = new Map(beats.map(({ id, reports }) => [id, reports]));
    if (!peers.lastReports.has(peers.id)) throw evictedError(postgres.name);
    const expired = beats.filter(({ id, isExpired }) => isExpired && id !== peers.id).map(({ id }) => id);
    return [...expired, ...known.filter((id) => !peers.lastReports.has(id) && peers.others.has(id))];
  }

  /** One of them may have stopped in its turn. */
  async disconnect(hosts: readonly string[]): Promise<void> {
    await this.postgres.query({
      text: "select pg_terminate_backend(pid) from pg_stat_activity where application_name = any ($1) and usename = user",
      values: [hosts.map((id) => APPLICATION + id)],
    });
  }
}

export function removeHosts(ids: readonly string[]): Statement {
  return { text: "delete from hosts where id = any ($1)", values: [ids] };
}
