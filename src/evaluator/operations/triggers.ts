// The Management API's triggers. They are configuration to it, so their documents' permissions do not count.
import { configurationError, type Properties, record } from "../../database/config/property.ts";
import { NO_METADATA, permission } from "../../database/metadata.ts";
import { directoryOf } from "../../database/security/directory.ts";
import { OWNER } from "../../database/security/principal.ts";
import type { Transaction } from "../../database/transaction.ts";
import {
  propertiesOfTrigger,
  TRIGGER_PROPERTIES,
  triggerElement,
} from "../../database/triggers/properties.ts";
import {
  EVERY_TRIGGER,
  readTrigger,
  TRIGGERS_DIRECTORY,
  TRIGGERS_NAMESPACE,
} from "../../database/triggers/trigger.ts";
import { random64 } from "../../functions/xdmp/random.ts";
import { CoppiceError } from "../../model/errors.ts";
import type { Operation } from "./operation.ts";

export const listTriggers: Operation<undefined, Properties[]> = {
  updates: false,
  run: (_, { context, transaction }) => context.services.runAs(OWNER, () => allTriggers(transaction)),
};

/** Without a name it creates one, and without properties it deletes one. */
export const editTrigger: Operation<{ name?: string; properties?: Properties }, void> = {
  updates: true,
  run({ name, properties }, { context, transaction }) {
    transaction.principal.require("create-trigger");
    context.services.runAs(OWNER, () => {
      const all = allTriggers(transaction);
      const old = name === undefined ? undefined : triggerNamed(all, name);
      if (!properties) return transaction.delete(TRIGGERS_DIRECTORY + String(old?.id));
      if (all.some((each) => each !== old && each.name === properties.name))
        throw configurationError(`The trigger ${JSON.stringify(properties.name)} exists already`);
      save(transaction, { ...old, ...properties, id: old?.id ?? String(random64()) });
    });
  },
};

export const showTrigger: Operation<string, Properties> = {
  updates: false,
  run: (name, context) => triggerNamed(listTriggers.run(undefined, context), name),
};

function triggerNamed(all: readonly Properties[], nameOrId: string): Properties {
  const found = all.find(({ name, id }) => name === nameOrId || id === nameOrId);
  if (found) return found;
  throw new CoppiceError("TRGR-TRIGGERDNE", `There is no trigger ${JSON.stringify(nameOrId)}`);
}

function allTriggers(transaction: Transaction): Properties[] {
  const { configuration } = transaction;
  const directory = directoryOf(configuration);
  return Array.from(transaction.search(EVERY_TRIGGER).documents(), (document) => ({
    ...propertiesOfTrigger(configuration, readTrigger(document.node())),
    permission: document.metadata.permissions.flatMap(({ role, capability }) => {
      const name = directory.roleName(role);
      return name === undefined ? [] : { "role-name": name, capability };
    }),
  }));
}

function save(transaction: Transaction, given: Properties): void {
  const { configuration } = transaction;
  const trigger = record(TRIGGER_PROPERTIES).read(given, "trigger");
  const permissions = trigger.permission.map((each) =>
    permission(directoryOf(configuration).role(each["role-name"])["role-name"], each.capability),
  );
  const metadata = { ...NO_METADATA, permissions, collections: [TRIGGERS_NAMESPACE] };
  transaction.insert(TRIGGERS_DIRECTORY + trigger.id, triggerElement(configuration, trigger), metadata);
}
