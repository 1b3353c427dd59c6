// Database servers for tests and benchmarks, each in a temporary folder and on a free loopback port.
import { type ChildProcess, execFile, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";

export interface SqlServer {
  /** With the password of a user who may do anything. */
  readonly url: string;
  readonly port: number;
  stop(): Promise<void>;
  /** As after a crash. */
  restart(): Promise<void>;
}

export const PASSWORD = "hazel-and-ash";
const DEBIAN_POSTGRES = "/usr/lib/postgresql";

/** Looks on PATH, and then where Debian keeps servers. */
export function findProgram(name: string): string | undefined {
  const versions = existsSync(DEBIAN_POSTGRES) ? readdirSync(DEBIAN_POSTGRES) : [];
  const debian = ["/usr/sbin", ...versions.map((version) => join(DEBIAN_POSTGRES, version, "bin"))];
  const folders = [...(process.env.PATH ?? "").split(delimiter), ...debian];
  return folders.map((folder) => join(folder, name)).find(existsSync);
}

export function programPath(name: string): string {
  const path = findProgram(name);
  if (!path) throw new Error(`${name} is not installed, or not on PATH`);
  return path;
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

/** Neither server runs as root. */
function createHome() {
  const cwd = mkdtempSync(join(tmpdir(), "coppice-sql-"));
  if (process.getuid?.() !== 0) return { cwd };
  const [uid, gid] = ["-u", "-g"].map((flag) => Number(execFileSync("id", [flag, "nobody"])));
  chownSync(cwd, uid, gid);
  return { cwd, uid, gid };
}

/** Resolves once the server has logged `ready`. Its home is removed when it is stopped for good. */
export async function supervise(
  start: () => ChildProcess,
  ready: string,
  home: string,
  stopSignal: NodeJS.Signals,
) {
  let server: ChildProcess;
  let closed: Promise<unknown>;
  const kill = () => server.kill(stopSignal);
  const launch = async () => {
    closed = once((server = start()), "close");
    let log = "";
    await new Promise<void>((resolve, reject) => {
      server.stderr?.on("data", (chunk: Buffer) => (log += chunk.toString()).includes(ready) && resolve());
      closed.then(() => reject(new Error(`The server did not start:\n${log}`)), reject);
    });
    server.stderr?.removeAllListeners("data");
  };
  const stop = async () => {
    process.off("exit", kill);
    kill();
    await closed.finally(() => rmSync(home, { recursive: true, force: true }));
  };
  process.once("exit", kill);
  await launch().catch(async (error) => (await stop(), Promise.reject(error as Error)));
  return { stop, restart: () => (kill(), closed.then(launch)) };
}

/** Its settings are PostgreSQL's defaults. */
export async function startPostgres(): Promise<SqlServer> {
  const [initdb, postgres] = ["initdb", "postgres"].map(programPath);
  const home = createHome();
  writeFileSync(join(home.cwd, "password"), PASSWORD);
  const login = ["--username=coppice", "--pwfile=password", "--auth=scram-sha-256"];
  await promisify(execFile)(initdb, ["data", ...login, "--encoding=UTF8", "--locale=C", "--no-sync"], home);
  const port = await freePort();
  const start = () => spawn(postgres, ["-D", "data", "-h", "127.0.0.1", "-p", String(port), "-k", ""], home);
  const control = await supervise(start, "ready to accept connections", home.cwd, "SIGQUIT");
  return { url: `postgres://coppice:${PASSWORD}@127.0.0.1:${port}/postgres`, port, ...control };
}

export async function startMariaDb(): Promise<SqlServer> {
  const [install, mariadbd] = ["mariadb-install-db", "mariadbd"].map(programPath);
  const home = createHome();
  const inHome = (name: string) => join(home.cwd, name);
  const common = ["--no-defaults", `--datadir=${inHome("data")}`, "--innodb-log-file-size=4M"];
  await promisify(execFile)(install, [...common, "--skip-test-db", "--skip-name-resolve"], home);
  writeFileSync(
    inHome("init.sql"),
    `create database coppice character set utf8mb4;
     grant all on *.* to coppice@'127.0.0.1' identified by '${PASSWORD}';`,
  );
  const port = await freePort();
  const network = ["--bind-address=127.0.0.1", `--port=${port}`, `--socket=${inHome("socket")}`];
  const setUp = ["--skip-name-resolve", `--init-file=${inHome("init.sql")}`];
  const start = () => spawn(mariadbd, [...common, ...network, ...setUp], home);
  const control = await supervise(start, "ready for connections", home.cwd, "SIGKILL");
  return { url: `mysql://coppice:${PASSWORD}@127.0.0.1:${port}/coppice`, port, ...control };
}
