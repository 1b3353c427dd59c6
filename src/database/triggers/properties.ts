// A trigger as the Management API's JSON.
import { elementOf } from "../../model/nodes/outline.ts";
import type { XNode } from "../../model/nodes/node.ts";
import { type Configuration, databaseId, databaseNamed, databaseNames } from "../config/configuration.ts";
import {
  flag,
  oneOf,
  type Properties,
  type Property,
  record,
  text,
  type ValuesOf,
} from "../config/property.ts";
import { outlineOf } from "../config/xml-form.ts";
import { PERMISSIONS } from "../security/records.ts";
import { type Trigger, TRIGGERS_NAMESPACE } from "./trigger.ts";

/** An event has one of each group of these. Reading the trigger's document checks that. */
const choice = <Value>(property: Property<Value>): Property<Value | null> => ({
  ...property,
  fallback: null,
});

const DATA_EVENT = record({
  "document-scope": choice(record({ uri: text() })),
  "collection-scope": choice(record({ uri: text() })),
  "directory-scope": choice(record({ uri: text(), depth: text("1") })),
  "document-content": choice(record({ "update-kind": text() })),
  "any-property-content": choice(record({})),
  "any-custom-property-content": choice(record({})),
  "property-content": choice(
    record({ "property-name": record({ "namespace-uri": text(""), localname: text() }) }),
  ),
  when: text(),
});

export const TRIGGER_PROPERTIES = {
  id: text(""),
  name: text(),
  description: text(""),
  event: record({ "data-event": DATA_EVENT }),
  module: text(),
  /** Empty for a module in a file. */
  "module-db": text(""),
  "module-root": text("/"),
  enabled: flag(true),
  recursive: flag(true),
  "task-priority": oneOf(["normal", "higher"], "normal"),
  permission: PERMISSIONS,
};

type TriggerProperties = ValuesOf<typeof TRIGGER_PROPERTIES>;

/** All but its permissions, which are those of its document. */
export function propertiesOfTrigger(configuration: Configuration, trigger: Trigger): Properties {
  const { id, name, description, scope, content, when, module, enabled, recursive, priority } = trigger;
  const { updateKind, property } = content;
  const event = {
    [scope.kind]: { uri: scope.uri, ...(scope.depth && { depth: scope.depth }) },
    [content.kind]: {
      ...(updateKind && { "update-kind": updateKind }),
      ...(property && {
        "property-name": { "namespace-uri": property.namespace, localname: property.local },
      }),
    },
    when,
  };
  const database = databaseNames(configuration).find((each) => String(databaseId(each)) === module.database);
  return {
    ...{ id, name, description, event: { "data-event": event } },
    ...{ module: module.path, "module-db": database ?? "", "module-root": module.root },
    ...{ enabled, recursive, "task-priority": priority },
  };
}

export function triggerElement(configuration: Configuration, given: TriggerProperties): XNode {
  const event = Object.entries(given.event["data-event"]).filter(([, value]) => value !== null);
  const modules = given["module-db"];
  const database = modules === "" ? 0 : databaseId(databaseNamed(configuration, modules));
  const outline = outlineOf("trigger", {
    "trigger-id": given.id,
    "trigger-name": given.name,
    description: given.description,
    "data-event": Object.fromEntries(event),
    module: { database, root: given["module-root"], path: given.module },
    enabled: given.enabled,
    recursive: given.recursive,
    "task-priority": given["task-priority"],
  });
  return elementOf(outline, TRIGGERS_NAMESPACE, "trgr");
}
