// HTTP's basic and digest authentication, from the server's side.
import { hash, randomBytes, timingSafeEqual } from "node:crypto";
import type { AppServer } from "../../database/config/app-server.ts";
import type { Configuration } from "../../database/config/configuration.ts";
import { isPassword, storedDigest } from "../../database/security/credentials.ts";
import { REALM } from "../../database/security/records.ts";
import { parseChallenges } from "../../http/challenges.ts";

/** What a request claims, and the means to check it. */
export interface Credentials {
  readonly user: string;
  /** They hold for any request, not just for one method and path. */
  readonly isReusable?: boolean;
  areRight(configuration: Configuration): boolean;
}

/** Nothing if the header is of another scheme. */
export function credentialsIn(
  authorization: string,
  method: string,
  target: string,
): Credentials | undefined {
  const space = authorization.indexOf(" ");
  const scheme = authorization.slice(0, space).toLowerCase();
  if (scheme === "basic") return basic(authorization.slice(space + 1));
  return scheme === "digest" ? digest(authorization, method, target) : undefined;
}

/** In the one spelling that both XCC and the npm client can read. */
export function challenge(authentication: AppServer["authentication"]): string {
  if (authentication === "basic") return `Basic realm="${REALM}"`;
  const [nonce, opaque] = [16, 8].map((bytes) => randomBytes(bytes).toString("hex"));
  return `Digest realm="${REALM}", qop="auth", nonce="${nonce}", opaque="${opaque}"`;
}

function basic(encoded: string): Credentials {
  const [user, ...password] = Buffer.from(encoded, "base64").toString().split(":");
  return {
    user,
    isReusable: true,
    areRight: (configuration) => isPassword(configuration, user, password.join(":")),
  };
}

/** No nonce expires: MarkLogic's clients keep theirs for life, and take a second challenge for a refusal. */
function digest(authorization: string, method: string, target: string): Credentials {
  const fields = parseChallenges(authorization).at(0)?.parameters ?? new Map<string, string>();
  const user = Buffer.from(fields.get("username") ?? "", "latin1").toString();
  const covered = fields.has("qop") ? ["nonce", "nc", "cnonce", "qop"] : ["nonce"];
  return {
    user,
    areRight(configuration) {
      const secret = storedDigest(configuration, user);
      const parts = [secret, ...covered.map((name) => fields.get(name)), md5(`${method}:${target}`)];
      const [expected, sent] = [md5(parts.join(":")), fields.get("response") ?? ""].map((hex) =>
        Buffer.from(hex),
      );
      return sent.length === expected.length && timingSafeEqual(expected, sent) && secret !== undefined;
    },
  };
}

/** Node gives a header's bytes as Latin-1. */
function md5(text: string): string {
  return hash("md5", Buffer.from(text, "latin1"));
}
