import { randomBytes } from "node:crypto";
import { administratorOf } from "../../database/security/credentials.ts";
import type { Session } from "../../host/session.ts";

export interface Administrator {
  readonly name: string;
  /** Only if it has just been made up. */
  readonly password?: string;
}

/** A database that has no administrator gets the user `admin`. */
export async function ensureAdministrator(
  session: Session,
  given: string | undefined,
): Promise<Administrator> {
  const name = administratorOf(await session.configuration());
  if (name !== undefined) return { name };
  const password = given || randomBytes(15).toString("base64url");
  const properties = [{ "user-name": "admin", password, role: ["admin"] }];
  await session.submit("configure", { properties, database: "Documents" }, { database: "Documents" });
  return { name: "admin", password: given ? undefined : password };
}
