// A stored credential lets code sign in to certain servers, without seeing the password.
import { resourceId } from "../../database/config/configuration.ts";
import { OWNER } from "../../database/security/principal.ts";
import type { Credentials } from "../../http/messages.ts";
import { stringOf } from "../../model/atomize.ts";
import { CoppiceError } from "../../model/errors.ts";
import type { Item } from "../../model/item.ts";
import { builtin } from "../../xquery/builtin.ts";
import type { CallContext } from "../../xquery/context.ts";
import { compileRegex } from "../regex/compile.ts";
import { partsOf } from "./headers.ts";

/** Their directory in the database Security. */
export const CREDENTIALS = "http://marklogic.com/xdmp/credentials/";

export const credentialFunctions = [
  builtin({
    signature: "xdmp:credential-id($name as xs:string) as xs:unsignedLong",
    effects: [],
    doc: "Returns the id that a credential of that name has, for the option credential-id of xdmp:http-get.",
    run: (_, name: string) => resourceId("credential", name),
  }),
];

export function storedCredentials({ services }: CallContext, id: string, url: string): Credentials {
  const { principal, surroundings } = services;
  const document = services.runAs(OWNER, () =>
    surroundings
      .snapshot("Security")
      .find(CREDENTIALS + id)
      ?.node(),
  );
  const [stored] = partsOf(document, "credential") as (Item | undefined)[];
  const texts = (holder: Item | undefined, name: string): string[] => partsOf(holder, name).map(stringOf);
  if (!stored || !(principal.isAdmin || texts(stored, "role-name").some((role) => principal.roles.has(role))))
    throw new CoppiceError("SEC-CREDDNE", `There is no credential ${id} that the user may use`);
  // A pattern for http://a:1/.* must not pass another host's URL that merely holds such a text.
  const address = URL.parse(url)?.href ?? "";
  const target = partsOf(stored, "credential-target").find(
    (each) => address.search(compileRegex(`^(${texts(each, "uri-pattern")[0]})$`, "").native) === 0,
  );
  const [method] = texts(target, "authentication");
  if (method !== "basic" && method !== "digest")
    throw new CoppiceError(
      "SEC-PRIV",
      `The credential ${id} has no target for this URL, with basic or digest authentication`,
    );
  return { username: texts(stored, "username")[0], password: texts(stored, "password")[0], method };
}
