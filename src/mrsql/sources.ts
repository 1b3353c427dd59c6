// Where a job's rows come from.
import { moduleInFile, moduleOfCode, runToText } from "../host/run-module.ts";
import type { Session } from "../host/session.ts";
import type { Limits } from "../pool/limits.ts";
import type { Driver, SqlQuery } from "./driver.ts";
import { driverError, jobError } from "./errors.ts";
import { evaluate, type Evaluators } from "./evaluate.ts";
import type { XQuerySource } from "./job.ts";
import { createRowEncoder } from "./json-rows.ts";
import type { MapReduceInput, Source } from "./protocol.ts";

/** Either the host sends the rows to the evaluator that maps them, or that fetches them itself. */
interface Rows extends Pick<MapReduceInput, "postgres"> {
  readonly source?: Source;
}

type Opener = (query: SqlQuery, evaluators: Evaluators, session: Session) => Rows | Promise<Rows>;

/** What pg reads from the environment. */
const POSTGRES_VARIABLE = /^(PG\w+|HOME|USER|USERNAME|APPDATA)$/;

const postgres: Opener = (query, _, { passwordVariable }) => {
  const variables = Object.entries(process.env).filter(
    ([name]) => POSTGRES_VARIABLE.test(name) && name !== passwordVariable,
  );
  return { postgres: { query, environment: Object.fromEntries(variables) } };
};
const mysql: Opener = async (query) => fromDriver((await import("./drivers/mysql.ts")).mysql, query);
const sqlserver: Opener = async (query) =>
  fromDriver((await import("./drivers/sqlserver.ts")).sqlserver, query);

/** SQLite works in the process that calls it, and only an evaluator can be limited and stopped. */
const sqlite: Opener = (query, evaluators) => ({
  source: (send, signal) => evaluate(evaluators, { kind: "sqlite", input: query }, { send }, signal),
});

/** By the scheme of the URL. */
const BUILT_IN = {
  sqlite,
  postgres,
  postgresql: postgres,
  mysql,
  mariadb: mysql,
  sqlserver,
  mssql: sqlserver,
};

export async function sqlRows(
  query: SqlQuery,
  evaluators: Evaluators,
  session: Session,
  drivers: Readonly<Record<string, Driver>> = {},
): Promise<Rows> {
  const openers = new Map(Object.entries(BUILT_IN));
  for (const [scheme, driver] of Object.entries(drivers))
    openers.set(scheme, () => fromDriver(driver, query));
  const open = openers.get(query.url.split(":")[0].toLowerCase());
  if (!open) throw jobError(`"driver" must start with one of ${[...openers.keys()].join(":, ")}:`);
  return open(query, evaluators, session);
}

function fromDriver(driver: Driver, query: SqlQuery): Rows {
  const source: Source = async (send, signal) => {
    const encode = createRowEncoder(query.decimals);
    let rows = 0;
    try {
      for await (const batch of driver(query, signal)) {
        for (const chunk of encode(batch)) {
          await send(chunk);
          rows += chunk.count;
        }
      }
    } catch (error) {
      throw driverError(error, rows, query.password);
    }
  };
  return { source };
}

/** Each item of the result is a row. */
export function xqueryRows(
  { code, file, folder, variables }: XQuerySource,
  session: Session,
  limits: Limits,
): Rows {
  const module = file === undefined ? moduleOfCode(code, { root: folder }) : moduleInFile(file, {});
  const source: Source = async (send) => {
    await session.open({ create: false });
    const sendLines = async (text: string): Promise<boolean> => {
      const rows = text.trimEnd().split("\n");
      await send({ count: rows.length, data: `[${rows.join()}]` });
      return true;
    };
    await runToText(session, { module, variables, limits, options: { update: false } }, sendLines, "jsonl");
  };
  return { source };
}
