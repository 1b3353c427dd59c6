import { once } from "node:events";
import { readFileSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { requireDatabase } from "../database/config/configuration.ts";
import type { Session } from "../host/session.ts";
import { limitsOf } from "../pool/limits.ts";
import { ensureAdministrator } from "../server/authentication/first-admin.ts";
import { Server, type ServerOptions } from "../server/server.ts";
import { print, say, UsageError } from "./report.ts";
import { type DataOptions, withSession } from "./with-session.ts";

const DRAIN_SECONDS = 20;

interface ServeFlags extends DataOptions {
  readonly host: string;
  readonly port: number;
  readonly root?: string;
  readonly tlsCert?: string;
  readonly tlsKey?: string;
  readonly maxRequests: number;
  readonly maxBody: number;
  readonly timeLimit?: number;
  readonly memoryLimit?: number;
}

export async function serve(flags: ServeFlags): Promise<void> {
  const options = serverOptions(flags);
  const stopping = new AbortController();
  const stopped = once(stopping.signal, "abort");
  const work = async (session: Session): Promise<void> => {
    await session.open({ create: true });
    requireDatabase(await session.configuration(), flags.database);
    const server = new Server(session, options);
    try {
      await server.start();
      await announce(server, session, options);
      await stopped;
    } finally {
      await server.stop(AbortSignal.timeout(DRAIN_SECONDS * 1000));
      await session.close({ orderly: false });
    }
  };
  await withSession(flags, "all", work, () => {
    say("Stopping when the requests under way are answered. Unfinished tasks stay queued.");
    stopping.abort();
  });
}

function serverOptions(flags: ServeFlags): ServerOptions {
  const { host, port, root, tlsCert, tlsKey, database } = flags;
  if (root !== undefined && !statSync(root, { throwIfNoEntry: false })?.isDirectory())
    throw new UsageError(`--root names no folder: ${root}`);
  if (!tlsCert !== !tlsKey) throw new UsageError("--tls-cert and --tls-key go together");
  const modules = root === undefined ? { root: "/", database: "Modules" } : { root: resolve(root) };
  return {
    host,
    port,
    tls: tlsCert && tlsKey ? { cert: readFileSync(tlsCert), key: readFileSync(tlsKey) } : undefined,
    site: { name: "App-Services", database, modules, limits: limitsOf(flags), challenge: "digest" },
    maxRequests: flags.maxRequests,
    maxBodyMegabytes: flags.maxBody,
  };
}

async function announce({ main, shared }: Server, session: Session, { host, tls }: ServerOptions): Promise<void> {
  const { name, password } = await ensureAdministrator(session, process.env.COPPICE_ADMIN_PASSWORD);
  const isLocal = /^(localhost|127(\.\d+){3}|::1)$/.test(host);
  const lines = [];
  if (password !== undefined) lines.push(`The user admin has the password ${password} (shown only this once)`);
  // A link in a log that others collect would sign them in.
  if (isLocal || process.stdout.isTTY) {
    const token = shared.authenticator.links.issue(name, await session.configuration());
    lines.push(`Console: ${main.url}/console/#token=${token} (this link signs in once)`);
  }
  if (!isLocal && !tls) say("Without --tls-cert and --tls-key, anyone on the network can read and repeat requests.");
  await print([...lines, `Listening on ${main.url}`, ""].join("\n"));
}
