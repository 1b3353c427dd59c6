import { isDeepStrictEqual } from "node:util";
import type { Configuration } from "../config/configuration.ts";
import type { Difference } from "../config/differences.ts";
import { flag } from "../config/property.ts";
import { storedDigest } from "./credentials.ts";
import type { SecurityKind } from "./records.ts";
import { describeResource, findResource, listResources, putResource, removeResource } from "./resources.ts";
import { type Properties, resourceId, SECURITY_KINDS } from "./resources.ts";

/** With `"delete": true` the payload takes the record away, if it is there. */
export function applySecurity(
  configuration: Configuration,
  kind: SecurityKind,
  payload: Properties,
): Configuration {
  const { delete: deletes = false, ...properties } = payload;
  if (!flag().read(deletes, "delete")) return putResource(configuration, kind, properties);
  return findResource(configuration, kind, properties)
    ? removeResource(configuration, kind, properties)
    : configuration;
}

export function securityDifferences(before: Configuration, after: Configuration): Difference[] {
  if (before.security === after.security) return [];
  return SECURITY_KINDS.flatMap((kind) => {
    const [old, current] = [before, after].map((configuration) => byId(configuration, kind));
    const difference = (action: Difference["action"], properties: Properties, part = ""): Difference => ({
      database: "Security",
      action,
      what: `${part}the ${describeResource(kind, properties)}`,
    });
    const removed = [...old].filter(([id]) => !current.has(id));
    return [
      ...removed.map(([, properties]) => difference("delete", properties)),
      ...[...current].flatMap(([id, properties]) => {
        const was = old.get(id);
        if (!was) return [difference("create", properties)];
        const changed = Object.keys(properties).filter(
          (name) => !isDeepStrictEqual(was[name], properties[name]),
        );
        return changed.map((name) => difference("set", properties, `${name} of `));
      }),
    ];
  });
}

function byId(configuration: Configuration, kind: SecurityKind): Map<string, Properties> {
  return new Map(
    listResources(configuration, kind).map((each) => [
      resourceId(kind, each),
      kind === "user" ? { ...each, password: storedDigest(configuration, String(each["user-name"])) } : each,
    ]),
  );
}
