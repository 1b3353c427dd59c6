import { setTimeout as delay } from "node:timers/promises";
import type { DatabaseConfiguration } from "../database/config/configuration.ts";
import type { Difference } from "../database/config/differences.ts";
import { CoppiceError } from "../model/errors.ts";
import type { Session } from "./session.ts";

const POLL_MILLISECONDS = 50;

export interface ConfigureOptions {
  /** For properties that name no database. One that does not exist is created. */
  readonly database?: string;
  /** Only report what would change. */
  readonly dryRun?: boolean;
  /** Without this, properties that would drop an index are refused. */
  readonly allowDrop?: boolean;
  /** Called while indexes are built, with the share that is done, from 0 to 1. */
  readonly onProgress?: (share: number) => void;
}

export interface ConfigureReport {
  readonly changes: readonly Difference[];
  /** The properties that were accepted, but change nothing in coppice. */
  readonly needless: readonly string[];
}

export interface ConfigureInput extends Pick<ConfigureOptions, "dryRun" | "allowDrop"> {
  readonly properties: unknown;
  readonly database: string;
  /** Nothing is changed if the configuration has another version. */
  readonly ifVersion?: number;
}

export interface ConfigureResult extends ConfigureReport {
  /** The indexes that each of the databases concerned is to have. */
  readonly indexes: readonly { readonly database: string; readonly ids: readonly string[] }[];
}

export interface ShownConfiguration {
  readonly properties: Record<string, unknown>;
  /** What the builds of its indexes have yet to read. */
  readonly bytesToIndex: number;
  readonly withdrawn: NonNullable<DatabaseConfiguration["withdrawn"]>;
}

/** Saves the properties, tells `onSaved`, and waits until the indexes of their databases are built. */
export async function configure(
  session: Session,
  properties: unknown,
  { database = session.database, dryRun, allowDrop, onProgress }: ConfigureOptions,
  onSaved?: (report: ConfigureReport) => Promise<void>,
): Promise<ConfigureReport> {
  // The request runs in a database that always exists, since it may create the one that it names.
  const input = { properties, database, dryRun, allowDrop };
  const { indexes, ...report } = await session.submit("configure", input, { database: "Documents" });
  await onSaved?.(report);
  if (dryRun) return report;
  for (const each of indexes) await waitForIndexes(session, each.database, each.ids, onProgress);
  return report;
}

async function waitForIndexes(
  session: Session,
  database: string,
  ids: readonly string[],
  onProgress: ConfigureOptions["onProgress"],
): Promise<void> {
  for (let total = 0; ; await delay(POLL_MILLISECONDS)) {
    const { bytesToIndex, withdrawn } = await session.submit("show-configuration", undefined, { database });
    if (bytesToIndex > 0) {
      total = Math.max(total, bytesToIndex);
      onProgress?.(1 - bytesToIndex / total);
      continue;
    }
    const refusals = ids.flatMap((id) => withdrawn[id] ?? []);
    if (refusals.length === 0) return;
    const reasons = refusals.map(
      ({ message }) => `An index could not be built, and was taken out again: ${message}`,
    );
    throw new CoppiceError(refusals[0].code, reasons.join("\n"));
  }
}
