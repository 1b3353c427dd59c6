import pg from "pg";
import { CoppiceError } from "../../model/errors.ts";
import { type Patience, PATIENCE_MILLISECONDS, type Service } from "./patience.ts";
import type { ClusterAddress } from "./settings.ts";

export type Client = pg.PoolClient;
export type Statement = pg.QueryConfig<unknown[]>;

const MAX_CONNECTIONS = 6;
const CONNECT_MILLISECONDS = 10_000;
/** The SQLSTATEs of lost connections, shutdowns, a standby, deadlocks and too many connections. */
const PASSING = /^(08|57P|25P03|25006|40|53300)/;

/** What PostgreSQL calls a host's connections is this and the host's id. */
export const APPLICATION = "coppice ";

const ignore = (): void => {};

/** When pg itself gives up a login it leaves the socket open, which would keep the process alive. */
class ClosingClient extends pg.Client {
  constructor(config?: pg.ClientConfig) {
    super(config);
    this.connection.on("error", () => this.connection.stream.destroy());
  }
}

/** One host's connections. */
export class Postgres implements Service {
  readonly name: string;
  /** On which writes are announced. */
  readonly channel: string;
  private readonly config: pg.PoolConfig;
  private readonly pool: pg.Pool;
  private readonly patience: Patience;
  private listener: pg.Client | undefined;

  constructor(
    { url, schema, name }: ClusterAddress,
    host: string,
    leaseMilliseconds: number,
    patience: Patience,
  ) {
    const options = [
      url.searchParams.get("options") ?? "",
      `-c search_path="${schema}"`,
      "-c default_transaction_isolation=read\\ committed",
      // A host that stops in its turn must not hold up the others for ever.
      `-c idle_in_transaction_session_timeout=${leaseMilliseconds}`,
      // Plans are kept, and the first are made while the tables are empty.
      "-c enable_seqscan=off -c jit=off",
    ];
    const rest = new URL(url);
    for (const parameter of ["schema", "options", "application_name"]) rest.searchParams.delete(parameter);
    this.name = name;
    this.channel = schema;
    this.patience = patience;
    this.config = {
      connectionString: rest.href,
      application_name: APPLICATION + host,
      options: options.join(" ").trim(),
      keepAlive: true,
      connectionTimeoutMillis: CONNECT_MILLISECONDS,
      query_timeout: 2 * Math.max(PATIENCE_MILLISECONDS, leaseMilliseconds),
    };
    const pooling = { Client: ClosingClient, max: MAX_CONNECTIONS, allowExitOnIdle: true, pipeline: true };
    // A broken connection also fails its next query.
    this.pool = new pg.Pool({ ...this.config, ...pooling })
      .on("error", ignore)
      .on("connect", (client) => client.on("error", ignore));
  }

  isPassing(error: Error): boolean {
    return !(error instanceof pg.DatabaseError) || PASSING.test(error.code ?? "");
  }

  persist<Value>(call: () => Promise<Value>): Promise<Value> {
    return this.patience.persist(this, () =>
      call().catch((error: Error) => {
        if (!error.message.includes("client password must be")) throw error;
        throw new CoppiceError(
          "COPPICE-UNAVAILABLE",
          `${this.name} wants a password. Give it in the URL, or in PGPASSWORD`,
        );
      }),
    );
  }

  /** The statement must be safe to repeat. */
  query<Row>(statement: Statement): Promise<Row[]> {
    return this.persist(async () => (await this.pool.query(statement)).rows as Row[]);
  }

  /** Lends a connection. If the work fails it is closed, which ends any transaction. */
  async using<Value>(work: (client: Client) => Promise<Value>): Promise<Value> {
    const client = await this.pool.connect();
    try {
      const value = await work(client);
      client.release();
      return value;
    } catch (error) {
      client.release(true);
      throw error;
    }
  }

  /** Does nothing while it is listening already. Announcements can be missed. */
  listen(onAnnounced: (payload: string | undefined) => void): void {
    if (this.listener) return;
    const client = (this.listener = new ClosingClient(this.config));
    const drop = (): void => {
      if (this.listener === client) this.listener = undefined;
      client.end().catch(ignore);
    };
    client.on("error", drop).on("notification", ({ payload }) => onAnnounced(payload));
    client
      .connect()
      .then(() => client.query(`listen "${this.channel}"`))
      .then(() => (client as unknown as { unref(): void }).unref())
      .then(() => onAnnounced(undefined), drop);
  }

  /** It does not wait for a server that may be away. */
  close(): void {
    this.listener?.end().catch(ignore);
    this.pool.end().catch(ignore);
  }
}

/** The rows of the last statement. */
export async function runAll<Row>(client: Client, statements: string): Promise<Row[]> {
  const results = [await client.query(statements)].flat();
  return results[results.length - 1].rows as Row[];
}

/** An array of bytea would be sent as text. These are the bytes joined, with where each starts, from 1, and its size. */
export function packed(values: readonly Uint8Array[]): [Buffer, number[], number[]] {
  let end = 1;
  const sizes = values.map(({ length }) => length);
  return [Buffer.concat(values), sizes.map((size) => (end += size) - size), sizes];
}
