import type { XNode } from "../../model/nodes/node.ts";
import {
  type Configuration,
  type DatabaseConfiguration,
  databaseNames,
  databaseProperties,
  requireDatabase,
} from "../config/configuration.ts";
import type { Snapshot } from "../snapshot.ts";
import { EVERY_TRIGGER, readTrigger, type Trigger } from "./trigger.ts";

export interface StoredTrigger extends Trigger {
  readonly element: XNode;
}

const names = new WeakMap<DatabaseConfiguration, string>();
/** By the stands that hold them, which are the same array until the database changes. */
const enabled = new WeakMap<object, readonly StoredTrigger[]>();

/** Nothing if the database has none, or names one that does not exist. */
export function triggersDatabaseOf(configuration: Configuration, database: string): string | undefined {
  const own = requireDatabase(configuration, database);
  if (!names.has(own)) names.set(own, databaseProperties(own)["triggers-database"]);
  const name = names.get(own);
  return name && databaseNames(configuration).includes(name) ? name : undefined;
}

export function enabledTriggers(triggersDatabase: Snapshot): readonly StoredTrigger[] {
  const { states } = triggersDatabase;
  if (states.length === 0) return [];
  let triggers = enabled.get(states);
  if (!triggers)
    enabled.set(states, (triggers = storedTriggers(triggersDatabase).filter((each) => each.enabled)));
  return triggers;
}

function storedTriggers(triggersDatabase: Snapshot): StoredTrigger[] {
  return Array.from(triggersDatabase.search(EVERY_TRIGGER).documents(), (stored) => {
    const document = stored.node();
    return { ...readTrigger(document), element: document.children()[0] };
  });
}
