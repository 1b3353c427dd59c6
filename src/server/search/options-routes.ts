import {
  optionsDirectory,
  type OptionsPlace,
  optionsUri,
} from "../../evaluator/operations/search/settings.ts";
import type { Call } from "../call.ts";
import { restPropertiesOf } from "../documents/properties.ts";
import { HttpError } from "../errors.ts";
import { libraryOf } from "../extensions/library.ts";
import { restReply } from "../extensions/reply.ts";
import { json, type Reply, type Route } from "../route.ts";

const PATH = "/v1/config/query";
const reading = { method: "GET", privilege: "rest-reader", parameters: ["format", "database"] } as const;
const changing = { ...reading, privilege: "rest-admin" };

export const optionsRoutes: readonly Route[] = [
  { ...reading, path: PATH, doc: "Lists the stored query options.", handle: list },
  { ...changing, method: "DELETE", path: PATH, doc: "Removes all stored query options.", handle: remove },
  ...[
    [`${PATH}/:name`, "stored query options"],
    [`${PATH}/:name/:child`, "one kind of option among stored query options"],
  ].flatMap(([path, what]): Route[] => [
    { ...reading, path, doc: `Reads ${what}.`, handle: read },
    { ...changing, method: "PUT", path, doc: `Creates or replaces ${what}.`, handle: change },
    { ...changing, method: "POST", path, doc: `Creates or adds to ${what}.`, handle: change },
    {
      ...changing,
      method: "DELETE",
      path,
      doc: `Removes ${what}.`,
      handle: path.endsWith(":child") ? change : remove,
    },
  ]),
];

function placeOf(call: Call): OptionsPlace {
  return { library: libraryOf(call), server: call.site.name };
}

function nameOf({ segments: { name = "" } }: Call): string {
  if (/^[^\s/]+$/.test(name)) return name;
  throw new HttpError(400, "REST-INVALIDPARAM", `${JSON.stringify(name)} cannot be the name of options`);
}

async function list(call: Call): Promise<Reply> {
  const place = placeOf(call);
  const directory = optionsDirectory(place);
  const options = (await call.operate("listAssets", directory, place.library))
    .map((uri) => uri.slice(directory.length).replace(/\.xml$/, ""))
    .map((name) => ({ name, uri: `${PATH}/${encodeURIComponent(name)}` }));
  return call.format === "json" ? json(options) : restReply(call, { "query-options": { options } });
}

async function read(call: Call): Promise<Reply> {
  const place = placeOf(call);
  await call.operate(
    "readOptions",
    { ...place, name: nameOf(call), child: call.segments.child, format: call.format },
    place.library,
  );
  return {};
}

async function change(call: Call): Promise<Reply> {
  const place = placeOf(call);
  const { method } = call.request;
  const body = method === "DELETE" ? undefined : await call.text();
  const validates = restPropertiesOf(call)["validate-options"];
  const input = {
    ...place,
    name: nameOf(call),
    child: call.segments.child,
    body,
    appends: method === "POST",
    validates,
  };
  const isNew = await call.operate("changeOptions", input, place.library);
  return isNew && body !== undefined ? { status: 201 } : {};
}

async function remove(call: Call): Promise<Reply> {
  const place = placeOf(call);
  const uri = call.segments.name === undefined ? optionsDirectory(place) : optionsUri(place, nameOf(call));
  await call.operate("removeAssets", uri, place.library);
  return {};
}
