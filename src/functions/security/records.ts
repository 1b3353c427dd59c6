// What the sec: library is written on.
import type { Properties } from "../../database/config/property.ts";
import { parseProperties } from "../../database/config/apply.ts";
import { configurationError, isObject } from "../../database/config/property.ts";
import type { SecurityKind } from "../../database/security/records.ts";
import { describeResource, findResource, listResources } from "../../database/security/resources.ts";
import {
  putResource,
  removeResource,
  requireResource,
  resourceId,
} from "../../database/security/resources.ts";
import { SECURITY_KINDS, SECURITY_RESOURCES } from "../../database/security/resources.ts";
import { CoppiceError } from "../../model/errors.ts";
import { builtin } from "../../xquery/builtin.ts";
import { transactionOf } from "../database-access.ts";

export const securityRecordFunctions = [
  builtin({
    signature: "xdmp:security-records($kind as xs:string) as xs:string",
    effects: ["non-deterministic", "reads-mutable"],
    doc: "Returns every user, role, privilege, amp or protected-collection as a JSON array, each with its id. It needs the role security. Only coppice has it.",
    run(context, given: string) {
      const { principal, configuration } = transactionOf(context);
      principal.requireRole("security");
      const kind = kindOf(given);
      return JSON.stringify(
        listResources(configuration, kind).map((each) => ({ ...each, id: resourceId(kind, each) })),
      );
    },
  }),
  builtin({
    signature:
      "xdmp:security-change($action as xs:string, $kind as xs:string, $json as xs:string) as xs:unsignedLong",
    effects: ["updates"],
    doc: "Does create, update or remove to one security record when the statement commits, and returns its id. It needs the role security. Only coppice has it.",
    run(context, action: string, given: string, json: string) {
      const transaction = transactionOf(context);
      const { principal, configuration } = transaction;
      principal.requireRole("security");
      const [kind, properties] = [kindOf(given), propertiesIn(json)];
      if (!["create", "update", "remove"].includes(action))
        throw new CoppiceError(
          "XDMP-ARG",
          `An action is create, update or remove, not ${JSON.stringify(action)}`,
        );
      if (action !== "create") requireResource(configuration, kind, properties);
      else if (findResource(configuration, kind, properties)) throw exists(kind, properties);
      transaction.configure(
        (action === "remove" ? removeResource : putResource)(configuration, kind, properties),
      );
      return BigInt(resourceId(kind, properties));
    },
  }),
];

function kindOf(given: string): SecurityKind {
  const kind = SECURITY_KINDS.find((each) => each === given);
  if (kind) return kind;
  throw new CoppiceError(
    "XDMP-ARG",
    `A kind is one of ${SECURITY_KINDS.join(", ")}, not ${JSON.stringify(given)}`,
  );
}

function propertiesIn(json: string): Properties {
  const properties = parseProperties(json);
  if (isObject(properties)) return properties;
  throw configurationError("A security record is a JSON object");
}

function exists(kind: SecurityKind, properties: Properties): CoppiceError {
  const code = SECURITY_RESOURCES[kind].notFound.replace("DNE", "EXISTS");
  return new CoppiceError(code, `The ${describeResource(kind, properties)} exists already`);
}
