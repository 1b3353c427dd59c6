import { REST_PROPERTIES, type RestProperties } from "../../database/config/app-server.ts";
import { configurationError, isObject, readGiven } from "../../database/config/property.ts";
import { parseDocument } from "../../formats/parse.ts";
import { childElements } from "../../model/nodes/children.ts";
import { localOf } from "../../model/nodes/names.ts";
import type { Call } from "../call.ts";
import { HttpError } from "../errors.ts";
import { restReply } from "../extensions/reply.ts";
import type { Reply, Route } from "../route.ts";

export function restPropertiesOf({ site }: Call): RestProperties {
  return site.properties["rest-properties"];
}

export const restPropertyRoutes: readonly Route[] = [
  ["/v1/config/properties", "the server's REST properties"],
  ["/v1/config/properties/:name", "one of the server's REST properties"],
].flatMap(([path, what]): Route[] => {
  const row = { path, privilege: "rest-admin", parameters: ["format", "database"] };
  return [
    { ...row, method: "GET", doc: `Shows ${what}.`, handle: show },
    { ...row, method: "PUT", doc: `Sets ${what}.`, handle: set },
    { ...row, method: "DELETE", doc: `Resets ${what}.`, handle: reset },
  ];
});

function show(call: Call): Reply {
  const properties = restPropertiesOf(call);
  const shown = Object.fromEntries(namesIn(call).map((name) => [name, properties[name]]));
  return restReply(
    call,
    call.format === "xml" && call.segments.name === undefined ? { properties: shown } : shown,
  );
}

async function set(call: Call): Promise<Reply> {
  const names: readonly string[] = namesIn(call);
  const given = readGiven(REST_PROPERTIES, await givenIn(call), "properties");
  const other = Object.keys(given).find((name) => !names.includes(name));
  if (other !== undefined) throw configurationError(`This path sets ${names[0]}, not ${other}`);
  // The policy takes the place of the older property, which would otherwise keep versions on.
  return change(call, "update-policy" in given ? { "content-versions": "none", ...given } : given);
}

function reset(call: Call): Promise<Reply> {
  return change(
    call,
    Object.fromEntries(namesIn(call).map((name) => [name, REST_PROPERTIES[name].fallback])),
  );
}

async function change(call: Call, changes: Partial<RestProperties>): Promise<Reply> {
  await call.operate("changeRestProperties", { server: call.site.name, changes }, call.site);
  return {};
}

async function givenIn(call: Call): Promise<unknown> {
  const text = await call.text();
  if (!text.trimStart().startsWith("<")) {
    const given = await call.json();
    return isObject(given) && isObject(given.properties) ? given.properties : given;
  }
  const [root] = childElements(parseDocument(text, "xml"));
  const elements = localOf(root.name) === "properties" ? childElements(root) : [root];
  return Object.fromEntries(elements.map((element) => [localOf(element.name), element.stringValue().trim()]));
}

function namesIn({ segments: { name } }: Call): (keyof RestProperties)[] {
  const names = (Object.keys(REST_PROPERTIES) as (keyof RestProperties)[]).filter(
    (each) => each === (name ?? each),
  );
  if (names.length > 0) return names;
  throw new HttpError(404, "RESTAPI-NODOCUMENT", `There is no property ${JSON.stringify(name)}`);
}
