import { appServersOf, type RestProperties, SERVERS } from "../../../database/config/app-server.ts";
import { OWNER } from "../../../database/security/principal.ts";
import type { Operation } from "../operation.ts";

export const changeRestProperties: Operation<{ server: string; changes: Partial<RestProperties> }, void> = {
  updates: true,
  run({ server, changes }, { context, transaction }) {
    const { configuration, snapshot } = transaction;
    const old = appServersOf(configuration).find((each) => each["server-name"] === server);
    const given = { "server-name": server, "rest-properties": { ...old?.["rest-properties"], ...changes } };
    const changed = SERVERS.save(configuration, given, snapshot.compilePath);
    // A rest-admin may change these, and no other property of a server.
    context.services.runAs(OWNER, () => transaction.configure(changed));
  },
};
