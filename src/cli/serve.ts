import { once } from "node:events";
import { readFileSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { createSecureContext } from "node:tls";
import { requireDatabase } from "../database/config/configuration.ts";
import { isPassword } from "../database/security/credentials.ts";
import type { Session } from "../host/session.ts";
import { CoppiceError } from "../model/errors.ts";
import { ensureAdministrator } from "../server/authentication/first-admin.ts";
import { type ServerOptions, Shared } from "../server/shared.ts";
import { type LimitOptions, limitsFrom } from "./module-options.ts";
import { print, say, UsageError } from "./report.ts";
import { type DataOptions, withSession } from "./with-session.ts";

interface ServeFlags extends DataOptions, LimitOptions {
  readonly host: string;
  readonly port: number;
  readonly root?: string;
  readonly tlsCert?: string;
  readonly tlsKey?: string;
  readonly maxRequests: number;
  readonly maxBody: number;
}

export async function serve(flags: ServeFlags, namesDatabase: boolean): Promise<void> {
  const options = serverOptions(flags, namesDatabase);
  const stopping = new AbortController();
  const stopped = once(stopping.signal, "abort");
  const work = async (session: Session): Promise<void> => {
    await session.open({ create: true });
    requireDatabase(await session.configuration(), flags.database);
    const server = new Shared(session, options);
    try {
      const administrator = await findAdministrator(session);
      await announce(await server.ports.open(flags.port).catch(withWayOut), administrator, server, options);
      await stopped;
    } finally {
      await server.close();
    }
    await session.close({ orderly: false });
  };
  await withSession(flags, "all", work, () => {
    say("Stopping when the requests under way are answered. Unfinished tasks stay queued.");
    stopping.abort();
  });
}

/** Returns the name, and says what the user must know of the password. */
async function findAdministrator(session: Session): Promise<string> {
  const given = process.env.COPPICE_ADMIN_PASSWORD;
  const { name, password } = await ensureAdministrator(session, given);
  if (password) await print(`The user admin has the password ${password} (shown only this once)\n`);
  if (given && !isPassword(await session.configuration(), name, given))
    say(
      `COPPICE_ADMIN_PASSWORD counts only at the first start, and ${name} has another password. ` +
        'Set a new one in the console under "Users and roles", or with `coppice config apply`.',
    );
  return name;
}

function withWayOut(error: unknown): never {
  if (!(error instanceof CoppiceError) || error.code !== "SVC-SOCBIND") throw error;
  throw new CoppiceError(error.code, `${error.message}. Choose another place with --port or --host`);
}

function readTls(certFile: string, keyFile: string): ServerOptions["tls"] {
  const tls = { cert: readFileSync(certFile), key: readFileSync(keyFile) };
  try {
    createSecureContext(tls);
  } catch (error) {
    throw new UsageError(
      `${certFile} and ${keyFile} are not a certificate and its unencrypted key in PEM: ${(error as Error).message}`,
    );
  }
  return tls;
}

function serverOptions(flags: ServeFlags, namesDatabase: boolean): ServerOptions {
  const { host, root, tlsCert, tlsKey, database } = flags;
  if (root !== undefined && !statSync(root, { throwIfNoEntry: false })?.isDirectory())
    throw new UsageError(`--root names no folder: ${root}`);
  if (!tlsCert !== !tlsKey) throw new UsageError("--tls-cert and --tls-key go together");
  return {
    host,
    tls: tlsCert && tlsKey ? readTls(tlsCert, tlsKey) : undefined,
    database: namesDatabase ? database : undefined,
    root: root && resolve(root),
    limits: limitsFrom(flags),
    maxRequests: flags.maxRequests,
    maxBodyMegabytes: flags.maxBody,
  };
}

async function announce(
  url: string,
  user: string,
  server: Shared,
  { host, tls }: ServerOptions,
): Promise<void> {
  const isLocal = /^(localhost|127(\.\d+){3}|::1)$/.test(host);
  if (!isLocal && !tls)
    say("Without --tls-cert and --tls-key, anyone on the network can read and repeat requests.");
  // A link in a log that others collect would sign them in.
  if (isLocal || process.stdout.isTTY) {
    const token = server.authenticator.links.issue(user, await server.session.configuration());
    await print(`Console: ${url}/console/#token=${token} (this link signs in once)\n`);
  }
  await print(`Listening on ${url}\n`);
}
