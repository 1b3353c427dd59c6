import type { NamedPermission, Privilege, Role, User } from "./records.ts";

const MARKLOGIC_PRIVILEGES = "http://marklogic.com/xdmp/privileges/";
const OWN_PRIVILEGES = "urn:coppice:privileges:";

const words = (text: string): string[] => text.trim().split(/\s+/);
const each = (prefix: string, endings: string): string[] => words(endings).map((end) => prefix + end);

/** MarkLogic's privileges that come with one of ours. */
export const IMPLIED_PRIVILEGES: Readonly<Record<string, readonly string[]>> = {
  "coppice-javascript": [],
  "coppice-mrsql": [],
  "coppice-outbound-http": each("xdmp-http-", "get head post put patch delete options"),
  "coppice-file-access": [
    ...each("xdmp-filesystem-", "directory directory-create directory-delete filepath"),
    ...each("xdmp-filesystem-", "file file-delete file-exists file-length file-get-time"),
    ...each("xdmp-", "document-get document-load load save external-binary"),
  ],
};

const NAMES = [
  ...Object.entries(IMPLIED_PRIVILEGES).flat(2),
  ...["eval", "invoke", "spawn"].flatMap((how) => [
    `xdmp-${how}`,
    ...each(`xdmp-${how}-`, "in modules-change modules-change-file"),
  ]),
  ...each("xdbc-", "eval eval-in invoke invoke-in spawn spawn-in insert insert-in"),
  ...each("xdmp-", "value with-namespaces email login timestamp plan sleep add-response-header"),
  ...each("xdmp-", "user-roles role-roles privilege-roles amp-roles"),
  ...each("xdmp-", "get-session-field get-session-field-names set-session-field"),
  ...each("xdmp-", "get-server-field get-server-field-names set-server-field set-server-field-privilege"),
  ...words(`any-uri unprotected-uri any-collection unprotected-collections xslt-eval xslt-invoke status counts
    rest-reader rest-writer rest-admin manage manage-admin admin-module-read admin-module-write
    set-my-time-limit cancel-any-requests cancel-my-requests complete-any-transactions complete-my-transactions create-trigger`),
];

/** The URI of a privilege, given that or the short name of a built-in one, such as `xdmp-spawn`. */
export function actionOf(privilege: string): string {
  if (/[:/]/.test(privilege)) return privilege;
  return (Object.hasOwn(IMPLIED_PRIVILEGES, privilege) ? OWN_PRIVILEGES : MARKLOGIC_PRIVILEGES) + privilege;
}

/** Any action of MarkLogic's counts, so that a role that names one which guards nothing here still loads. */
export function marklogicPrivilege(action: string): Privilege | undefined {
  if (!action.startsWith(MARKLOGIC_PRIVILEGES)) return undefined;
  return { "privilege-name": action.slice(MARKLOGIC_PRIVILEGES.length), action, kind: "execute" };
}

function privilege(name: string): Privilege {
  return { "privilege-name": name, action: actionOf(name), kind: "execute" };
}

function role(
  name: string,
  description: string,
  { inherits = "", has = "", permission = [] as NamedPermission[] } = {},
): Role {
  const [role, privileges] = [inherits, has].map((names) => words(names).filter(Boolean));
  return {
    "role-name": name,
    description,
    role,
    permission,
    collection: [],
    privilege: privileges.map(privilege),
  };
}

/** Programs name these roles in permissions and in their own roles. */
const FOR_COMPATIBILITY =
  words(`admin-ui-user app-builder alert-admin alert-user dls-admin dls-user flexrep-admin
  flexrep-user pipeline-execution pipeline-management pki query-view-admin redaction-user
  sparql-update-user tde-admin tde-view temporal-admin view-admin`);

/** It has no password, so no one can sign in as it. */
export const NOBODY: User = {
  "user-name": "nobody",
  description: "The default user of application servers",
  role: ["app-user"],
  permission: [],
  collection: [],
};

export function builtInPrivileges(): Privilege[] {
  return NAMES.map(privilege);
}

export function builtInRoles(): Role[] {
  return [
    role("admin", "Passes every check"),
    role("security", "Manages users, roles, privileges and amps"),
    role("app-user", "A user of an application"),
    role("rest-reader", "Reads and searches through the REST API", {
      inherits: "rest-extension-user",
      has: "rest-reader",
    }),
    role("rest-writer", "Writes documents through the REST API", {
      inherits: "rest-reader",
      has: "rest-writer unprotected-uri unprotected-collections",
      permission: [
        { "role-name": "rest-reader", capability: "read" },
        { "role-name": "rest-writer", capability: "update" },
      ],
    }),
    role("rest-extension-user", "Runs the REST API's extensions and transforms"),
    role("rest-admin", "Configures the REST API, and installs its extensions", {
      inherits: "rest-writer manage-user",
      has: "rest-admin coppice-javascript",
    }),
    role("manage-user", "Reads through the Management API", { has: "manage status" }),
    role("manage-admin", "Changes all but security through the Management API", {
      inherits: "manage-user",
      has: "manage-admin",
    }),
    role("trigger-management", "Manages triggers", {
      has: "create-trigger unprotected-uri unprotected-collections",
    }),
    role("filesystem-access", "Reads and writes the server's files", { has: "coppice-file-access" }),
    role("network-access", "Makes HTTP requests from the server", { has: "coppice-outbound-http" }),
    ...FOR_COMPATIBILITY.map((name) => role(name, "A role of MarkLogic's that has no privilege here")),
  ];
}
