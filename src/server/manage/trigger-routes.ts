import { databaseNamed } from "../../database/config/configuration.ts";
import type { Properties } from "../../database/config/property.ts";
import { TRIGGER_PROPERTIES } from "../../database/triggers/properties.ts";
import type { Call } from "../call.ts";
import type { Reply, Route } from "../route.ts";
import { normalized } from "./editing.ts";
import { MANAGE_NAMESPACE, propertiesReply, readPayload, viewReply } from "./messages.ts";
import { listOf } from "./views.ts";

const NAMESPACE = `${MANAGE_NAMESPACE}/triggers`;

const row = (method: Route["method"], below: string, doc: string, handle: Route["handle"]): Route => ({
  method,
  path: `/manage/v2/databases/:name/triggers${below}`,
  privilege: method === "GET" ? "manage" : "manage-admin",
  parameters: ["format"],
  doc,
  handle,
});

export const triggerRoutes: readonly Route[] = [
  row("GET", "", "Lists the triggers that a triggers database holds.", list),
  row(
    "POST",
    "",
    "Creates a trigger. Changing triggers also needs the privilege create-trigger.",
    async (call) => {
      const properties = await payloadOf(call);
      await call.operate("editTrigger", { properties }, placeOf(call));
      return { status: 201, headers: { Location: pathOf(call, properties.name) } };
    },
  ),
  row("GET", "/:trigger", "Describes a trigger.", async (call) =>
    viewReply(call, "trigger-default", NAMESPACE, await show(call)),
  ),
  row("DELETE", "/:trigger", "Deletes a trigger.", (call) => edit(call, undefined)),
  row("GET", "/:trigger/properties", "Returns the properties of a trigger.", async (call) =>
    propertiesReply(call, "trigger-properties", await show(call)),
  ),
  row("PUT", "/:trigger/properties", "Sets the properties that are given.", async (call) =>
    edit(call, await payloadOf(call)),
  ),
];

async function list(call: Call): Promise<Reply> {
  const triggers = await call.operate("listTriggers", undefined, placeOf(call));
  const items = triggers.map(({ id, name }) => ({ uriref: pathOf(call, name), idref: id, nameref: name }));
  return viewReply(call, "trigger-default-list", NAMESPACE, listOf(items));
}

function show(call: Call): Promise<Properties> {
  return call.operate("showTrigger", String(call.segments.trigger), placeOf(call));
}

async function edit(call: Call, properties: Properties | undefined): Promise<Reply> {
  await call.operate("editTrigger", { name: call.segments.trigger, properties }, placeOf(call));
  return {};
}

async function payloadOf(call: Call): Promise<Properties> {
  return normalized(await readPayload(call, { table: TRIGGER_PROPERTIES }));
}

function placeOf(call: Call): { database: string } {
  return { database: databaseNamed(call.configuration, String(call.segments.name)) };
}

function pathOf(call: Call, name: unknown): string {
  return `/manage/v2/databases/${encodeURIComponent(placeOf(call).database)}/triggers/${encodeURIComponent(String(name))}`;
}
