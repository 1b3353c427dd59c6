// Answers a 401, by RFC 7617 (Basic) or RFC 7616 (Digest).
import { createHash, randomUUID } from "node:crypto";
import { CoppiceError } from "../model/errors.ts";
import { basicAuthorization, type Credentials, type Header, type HttpRequest } from "./messages.ts";

interface Challenge {
  readonly scheme: string;
  readonly parameters: Map<string, string>;
}

/** A scheme, or a parameter of the scheme before it. */
const ELEMENT = /([\w!#$%&'*+.^`|~-]+)(?:\s*=\s*(?:"((?:[^"\\]|\\.)*)"|([^\s,]*)))?/g;
const HASHES = new Map([
  ["MD5", "md5"],
  ["SHA-256", "sha256"],
  ["SHA-512-256", "sha512-256"],
]);
const FIRST_USE = "00000001";

/** `offers` are the values of WWW-Authenticate. Some servers that want Basic send none. */
export function answerChallenge(
  offers: readonly string[],
  request: HttpRequest,
  credentials: Credentials,
): Header | undefined {
  const challenges = parseChallenges(offers.join(","));
  if (challenges.length === 0)
    return credentials.method === "basic" ? basicAuthorization(credentials) : undefined;
  const allowed = challenges.filter(({ scheme }) => scheme === (credentials.method ?? scheme));
  const digest = allowed.find((each) => each.scheme === "digest" && hashOf(each) !== undefined);
  if (digest) return ["authorization", digestAnswer(digest, request, credentials)];
  if (allowed.some(({ scheme }) => scheme === "basic")) return basicAuthorization(credentials);
  const asked = challenges.map(({ scheme }) => scheme).join(" or ");
  const wanted = credentials.method ?? "basic, or digest with MD5 or SHA-2";
  throw new CoppiceError("XDMP-AUTHMETHOD", `The server asks for ${asked} authentication, not ${wanted}`);
}

/** The value of Authorization has the same form. */
export function parseChallenges(text: string): Challenge[] {
  const challenges: Challenge[] = [];
  for (const [, name, quoted, bare] of text.matchAll(ELEMENT)) {
    const value = (quoted as string | undefined)?.replace(/\\(.)/g, "$1") ?? (bare as string | undefined);
    if (value === undefined) challenges.push({ scheme: name.toLowerCase(), parameters: new Map() });
    else challenges.at(-1)?.parameters.set(name.toLowerCase(), value);
  }
  return challenges;
}

function hashOf({ parameters }: Challenge): string | undefined {
  return HASHES.get((parameters.get("algorithm") ?? "MD5").toUpperCase().replace(/-SESS$/, ""));
}

function digestAnswer(challenge: Challenge, { method, url }: HttpRequest, credentials: Credentials): string {
  const {
    realm = "",
    nonce = "",
    qop,
    opaque,
    algorithm,
  } = Object.fromEntries(challenge.parameters) as Partial<Record<string, string>>;
  const hash = (...parts: string[]): string =>
    createHash(hashOf(challenge) as string)
      .update(parts.join(":"))
      .digest("hex");
  const { pathname, search } = new URL(url);
  const [uri, cnonce] = [pathname + search, randomUUID()];
  const secret = hash(credentials.username, realm, credentials.password);
  const key = /-sess$/i.test(algorithm ?? "") ? hash(secret, nonce, cnonce) : secret;
  const response = hash(key, nonce, ...(qop ? [FIRST_USE, cnonce, "auth"] : []), hash(method, uri));
  // A header's characters are bytes.
  const username = Buffer.from(credentials.username).toString("latin1");
  const quoted = Object.entries({
    username,
    realm,
    nonce,
    uri,
    response,
    opaque,
    cnonce: qop && cnonce,
  }).flatMap(([name, value]) => (value === undefined ? [] : `${name}="${value.replace(/["\\]/g, "\\$&")}"`));
  const bare = [
    ...(algorithm ? [`algorithm=${algorithm}`] : []),
    ...(qop ? ["qop=auth", `nc=${FIRST_USE}`] : []),
  ];
  return `Digest ${[...quoted, ...bare].join(", ")}`;
}
