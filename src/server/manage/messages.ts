// The Management API's bodies, in JSON and in XML.
import { parseProperties } from "../../database/config/apply.ts";
import { configurationError, isObject, type Properties } from "../../database/config/property.ts";
import type { ResourceKind } from "../../database/config/resource.ts";
import { outlineOf, propertiesOf } from "../../database/config/xml-form.ts";
import { childElements } from "../../model/nodes/children.ts";
import { parseDocument } from "../../formats/parse.ts";
import { serializeNode } from "../../formats/serialize/node.ts";
import { CoppiceError } from "../../model/errors.ts";
import type { XNode } from "../../model/nodes/node.ts";
import { elementOf } from "../../model/nodes/outline.ts";
import type { Call } from "../call.ts";
import { json, type Reply, xml } from "../route.ts";

export const MANAGE_NAMESPACE = "http://marklogic.com/manage";

const BODY = "the request's body";

interface Measure {
  readonly units: string;
  readonly value: unknown;
}

export function measure(value: unknown, units: string = "quantity"): Measure {
  return { units, value };
}

/** Only the first accepted type counts: ml-gradle lists JSON second when it expects XML. */
export function wantsJson(call: Call): boolean {
  return /^[^,]*json/.test(call.parameter("format") ?? call.header("accept") ?? "");
}

/** In JSON a view is wrapped in its name. */
export function viewReply(call: Call, name: string, namespace: string, view: Properties): Reply {
  return wantsJson(call) ? json({ [name]: view }) : propertiesReply(call, name, view, namespace);
}

export function propertiesReply(
  call: Call,
  name: string,
  properties: Properties,
  namespace: string = MANAGE_NAMESPACE,
): Reply {
  if (wantsJson(call)) return json(properties);
  return xml(serializeNode(elementOf(outlineOf(name, properties), namespace)));
}

/** Clients are loose about the Content-Type, so the first character tells XML from JSON. */
export async function readPayload(
  call: Call,
  form: Pick<ResourceKind, "table" | "kept">,
): Promise<Properties> {
  const text = await call.text();
  const payload = /^\s*</.test(text) ? propertiesOf(rootOf(text), form) : parseProperties(text, BODY);
  if (isObject(payload)) return payload;
  throw configurationError("The body must be a JSON object or an XML element");
}

function rootOf(text: string): XNode {
  try {
    return childElements(parseDocument(text, "xml", { uri: BODY }))[0];
  } catch (error) {
    // The line may hold a password.
    if (error instanceof CoppiceError) error.sourceLine = undefined;
    throw error;
  }
}
