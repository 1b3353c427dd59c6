import { randomBytes } from "node:crypto";
import { administratorOf } from "../../database/security/credentials.ts";
import type { Session } from "../../host/session.ts";

interface Administrator {
  readonly name: string;
  /** Only if it has just been made up. */
  readonly password?: string;
}

/** A database that has no administrator gets the user `admin`. */
export async function ensureAdministrator(
  session: Session,
  given: string | undefined,
): Promise<Administrator> {
  const password = given || randomBytes(15).toString("base64url");
  const properties = [{ "user-name": "admin", password, role: ["admin"] }];
  for (;;) {
    const configuration = await session.configuration();
    const name = administratorOf(configuration);
    if (name !== undefined) return { name };
    // Another server may be starting too, and only one may choose the password.
    const input = { properties, database: "Documents", ifVersion: configuration.version };
    const { changes } = await session.submit("configure", input, { database: "Documents" });
    if (changes.length > 0) return { name: "admin", password: given ? undefined : password };
  }
}
