// What an application keeps between requests: server fields, session fields, and who has logged in.
import { directoryOf } from "../../database/security/directory.ts";
import { principalOf } from "../../database/security/principal.ts";
import { CoppiceError } from "../../model/errors.ts";
import { EMPTY, type Sequence } from "../../model/item.ts";
import { type Builtin, builtin } from "../../xquery/builtin.ts";
import type { CallContext } from "../../xquery/context.ts";
import type { Fields } from "../../xquery/web-services.ts";
import { configurationOf } from "../database-access.ts";
import { serverOf } from "./request.ts";

export const applicationStateFunctions = [
  ...fieldFunctions("server", ({ services }) => services.web.serverFields),
  ...fieldFunctions("session", ({ services }) => services.web.sessionFields),
  builtin({
    signature:
      "xdmp:set-server-field-privilege($name as xs:string, $privilege as xs:string?) as empty-sequence()",
    effects: ["side-effect"],
    privilege: "xdmp-set-server-field-privilege",
    doc: "Keeps a server field from all users who lack the privilege.",
    run: ({ services }, name: string, privilege?: string) =>
      services.web.serverFields.protect(name, privilege),
  }),
  builtin({
    signature:
      "xdmp:login($user as xs:string, $password as xs:string?, $set-session as xs:boolean?, $roles as xs:string*) as xs:boolean",
    optional: 3,
    effects: ["side-effect"],
    doc: "Runs the rest of the request, and with application-level authentication the session, as $user. Without a password it needs the privilege xdmp-login. $roles must be empty.",
    run: (context, user: string, password?: string, setsSession: boolean = true, roles: Sequence = EMPTY) => {
      const { principal, web } = context.services;
      if (roles.length > 0) throw new CoppiceError("XDMP-ARG", "xdmp:login cannot lend roles. Use an amp");
      if (password === undefined) principal.require("xdmp-login");
      else if (!web.checkPassword(user, password)) return false;
      if (!directoryOf(configurationOf(context)).users.has(user)) return false;
      become(context, user);
      if (setsSession && hasOwnLogin(context)) web.renewSession(user);
      return true;
    },
  }),
  builtin({
    signature: "xdmp:logout() as empty-sequence()",
    effects: ["side-effect"],
    doc: "With application-level authentication, ends the login and its session fields, and goes on as the default user.",
    run: (context) => {
      if (!hasOwnLogin(context)) return;
      become(context, serverOf(context)["default-user"]);
      context.services.web.renewSession(undefined);
    },
  }),
];

function fieldFunctions(kind: string, fieldsOf: (context: CallContext) => Fields): Builtin[] {
  return [
    builtin({
      signature: `xdmp:get-${kind}-field($name as xs:string, $default as item()*) as item()*`,
      optional: 1,
      effects: ["non-deterministic", "reads-mutable"],
      privilege: `xdmp-get-${kind}-field`,
      doc: `Returns a copy of the value of a ${kind} field, or else $default.`,
      run: (context, name: string, fallback: Sequence = EMPTY) => {
        const value = fieldsOf(context).get(name);
        return value.length > 0 ? value : fallback;
      },
    }),
    builtin({
      signature: `xdmp:get-${kind}-field-names() as xs:string*`,
      effects: ["non-deterministic", "reads-mutable"],
      privilege: `xdmp-get-${kind}-field-names`,
      doc: `Returns the names of the ${kind} fields.`,
      run: (context) => fieldsOf(context).names(),
    }),
    builtin({
      signature: `xdmp:set-${kind}-field($name as xs:string, $value as item()*) as item()*`,
      effects: ["side-effect"],
      privilege: `xdmp-set-${kind}-field`,
      doc: `Keeps a copy of $value in memory as a ${kind} field, and returns $value. An empty one removes the field.`,
      run: (context, name: string, value: Sequence) => (fieldsOf(context).set(name, value), value),
    }),
  ];
}

function hasOwnLogin(context: CallContext): boolean {
  return (
    context.services.web.exchange !== undefined && serverOf(context).authentication === "application-level"
  );
}

function become(context: CallContext, user: string): void {
  const { services } = context;
  services.login(principalOf(configurationOf(context), user));
  if (services.web.exchange) services.web.exchange.state.user = user;
}
