import { randomBytes } from "node:crypto";
import { directoryOf } from "../../database/security/directory.ts";
import { principalOf } from "../../database/security/principal.ts";
import type { Session } from "../../host/session.ts";

export interface Administrator {
  readonly name: string;
  /** Only if it has just been made up. */
  readonly password?: string;
}

/** A database that has no administrator gets the user `admin`. */
export async function ensureAdministrator(session: Session, given: string | undefined): Promise<Administrator> {
  const configuration = await session.configuration();
  const names = ["admin", ...directoryOf(configuration).users.keys()];
  const name = names.find((each) => directoryOf(configuration).users.has(each) && principalOf(configuration, each).isAdmin);
  if (name !== undefined) return { name };
  const password = given || randomBytes(15).toString("base64url");
  const properties = [{ "user-name": "admin", password, role: ["admin"] }];
  await session.submit("configure", { properties, database: "Documents" }, { database: "Documents" });
  return { name: "admin", password: given ? undefined : password };
}
