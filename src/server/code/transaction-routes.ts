import { hostname } from "node:os";
import { databaseId } from "../../database/config/configuration.ts";
import { HOST_ID } from "../../database/config/group.ts";
import { serializeNode } from "../../formats/serialize/node.ts";
import { REST_NAMESPACE } from "../../model/namespaces.ts";
import { elementOf, type Outline } from "../../model/nodes/outline.ts";
import type { Call } from "../call.ts";
import { HttpError } from "../errors.ts";
import { json, type Reply, type Route, xml } from "../route.ts";
import { type ClientTransaction, MAX_SECONDS } from "./transactions.ts";

export const transactionRoutes: readonly Route[] = [
  {
    method: "POST",
    path: "/v1/transactions",
    privilege: "rest-writer",
    parameters: ["database", "name", "timeLimit"],
    doc: "Opens a transaction. Its id is at the end of the Location header.",
    handle(call: Call): Reply {
      const seconds = call.wholeNumber("timeLimit");
      if (seconds === 0 || (seconds ?? 0) > MAX_SECONDS)
        throw new HttpError(400, "REST-INVALIDPARAM", `timeLimit is from 1 to ${MAX_SECONDS} seconds`);
      const { id } = call.shared.transactions.begin(call, { name: call.parameter("name"), seconds });
      // The cookie is for a load balancer, to send the rest of the transaction here.
      return {
        status: 303,
        headers: { Location: `/v1/transactions/${id}`, "Set-Cookie": `HostId=${HOST_ID}` },
      };
    },
  },
  {
    method: "GET",
    path: "/v1/transactions/:id",
    privilege: "rest-writer",
    parameters: ["database", "format"],
    isUrgent: true,
    doc: "Describes an open transaction.",
    handle: (call) => statusOf(transactionOf(call), call.format),
  },
  {
    method: "POST",
    path: "/v1/transactions/:id",
    privilege: "rest-writer",
    parameters: ["database", "result"],
    isUrgent: true,
    doc: "Commits a transaction, or rolls it back.",
    async handle(call: Call): Promise<Reply> {
      const result = call.parameter("result");
      if (result !== "commit" && result !== "rollback")
        throw new HttpError(400, "REST-REQUIREDPARAM", "The parameter result must be commit or rollback");
      await transactionOf(call).run(result);
      return {};
    },
  },
];

function transactionOf(call: Call): ClientTransaction {
  return call.shared.transactions.find(call.segments.id as string, call.user);
}

function statusOf(transaction: ClientTransaction, format: "json" | "xml"): Reply {
  const database = {
    "database-id": String(databaseId(transaction.database)),
    "database-name": transaction.database,
  };
  const host = { "host-id": String(HOST_ID), "host-name": hostname() };
  const fields = {
    "transaction-id": transaction.id,
    "transaction-name": transaction.name,
    "transaction-mode": transaction.update ? "update" : "query",
    "start-time": transaction.began.toISOString(),
    "time-limit": String(transaction.seconds),
    "max-time-limit": String(MAX_SECONDS),
    user: transaction.user,
  };
  if (format === "json") return json({ "transaction-status": { host, database, ...fields } });
  const children: Outline[] = [
    ["host", Object.entries(host)],
    ["database", Object.entries(database)],
    ...Object.entries(fields),
  ];
  return xml(serializeNode(elementOf(["transaction-status", children], REST_NAMESPACE, "rapi")));
}
