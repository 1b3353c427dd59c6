// /MarkLogic/security.xqy. The functions that every kind of record has are written from a table.
import { credentials } from "./credentials-library.ts";
import { base } from "./library-base.ts";

const S = "as xs:string";
const NOTHING = "as empty-sequence()";

/** The parameters that name one record of each kind. */
const KEYS = {
  user: `$name ${S}`,
  role: `$name ${S}`,
  privilege: `$action ${S}, $kind ${S}`,
  amp: `$namespace ${S}, $local-name ${S}, $document-uri ${S}, $database as xs:unsignedLong`,
};

const ACCOUNT = `$roles ${S}*, $permissions as item()*, $collections ${S}*`;
const NEW_USER = `$name ${S}, $description ${S}?, $password ${S}, ${ACCOUNT}`;
const NEW_ROLE = `$name ${S}, $description ${S}?, ${ACCOUNT}`;

const COLLECTIONS = ["users", "roles", "privileges", "amps", "collections", "security"];

/** The parameters as arguments. */
const passed = (parameters: string): string => parameters.replace(/ as [^,]+/g, "");

function ofEveryKind(kind: string, parameters: string): string {
  const record = `"${kind}", sec:${kind}-key(${passed(parameters)})`;
  const [get, set] = ["get", "set"].map((verb) => `sec:${kind}-${verb}-roles(${passed(parameters)}`);
  const found = kind === "privilege" ? `"privilege", map { "action": $action, "kind": $kind }` : record;
  return `
declare function sec:${kind}-exists(${parameters}) as xs:boolean { exists(sec:find(${found})) };
declare function sec:remove-${kind}(${parameters}) ${NOTHING} { sec:change("remove", ${record})[false()] };
declare function sec:${kind}-get-roles(${parameters}) ${S}* { sec:get(${record})?role?* };
declare function sec:${kind}-set-roles(${parameters}, $roles ${S}*) ${NOTHING} {
  sec:set(${record}, "role", array { distinct-values($roles) })
};
declare function sec:${kind}-add-roles(${parameters}, $roles ${S}*) ${NOTHING} { ${set}, (${get}), $roles)) };
declare function sec:${kind}-remove-roles(${parameters}, $roles ${S}*) ${NOTHING} { ${set}, ${get})[not(. = $roles)]) };
declare function sec:remove-role-from-${kind}s($role ${S}) ${NOTHING} {
  for $each in sec:all("${kind}")[?role?* = $role]
  return sec:set("${kind}", map:remove($each, ("id", "role")), "role", array { $each?role?*[. != $role] })
};`;
}

function ofUserOrRole(kind: string): string {
  const record = `"${kind}", sec:${kind}-key($name)`;
  const property = (name: string, key: string, type: string, read: string, write: string): string => `
declare function sec:${kind}-get-${name}($name ${S}) as ${type} { sec:get(${record})${read} };
declare function sec:${kind}-set-${name}($name ${S}, $value as ${type}) ${NOTHING} { sec:set(${record}, "${key}", ${write}) };`;
  return `${property("description", "description", "xs:string", "?description", "$value")}
${property("default-collections", "collection", "xs:string*", "?collection?*", "array { $value }")}
${property("default-permissions", "permission", "item()*", " ! sec:permission-elements(.)", "array { sec:named-permissions($value) }")}
declare function sec:${kind}-set-external-names($name ${S}, $names ${S}*) ${NOTHING} { sec:refuse("External names", $names) };
declare function sec:get-${kind}-names($ids as xs:unsignedLong*) as element()* {
  distinct-values($ids) ! <sec:${kind}-name>{ sec:get("${kind}", map { "id": string(.) })?${kind}-name }</sec:${kind}-name>
};`;
}

const usersAndRoles = (): string => `
declare function sec:create-user(${NEW_USER}) as xs:unsignedLong {
  sec:change("create", "user", (sec:user-key($name), map { "password": $password }, sec:account($description, ${passed(ACCOUNT)})))
};
declare function sec:create-user(${NEW_USER}, $external-names ${S}*) as xs:unsignedLong {
  sec:refuse("External names", $external-names), sec:create-user(${passed(NEW_USER)})
};
declare function sec:create-user-with-role(${NEW_USER}) as xs:unsignedLong {
  sec:create-role($name, $description, ${passed(ACCOUNT)})[false()],
  sec:create-user($name, $description, $password, $name, (), ())
};
declare function sec:create-user-with-role(${NEW_USER}, $external-names ${S}*) as xs:unsignedLong {
  sec:refuse("External names", $external-names), sec:create-user-with-role(${passed(NEW_USER)})
};
declare function sec:create-role(${NEW_ROLE}) as xs:unsignedLong {
  sec:change("create", "role", (sec:role-key($name), sec:account($description, ${passed(ACCOUNT)})))
};
declare function sec:create-role(${NEW_ROLE}, $compartment ${S}?) as xs:unsignedLong {
  sec:refuse("Compartments", $compartment), sec:create-role(${passed(NEW_ROLE)})
};
declare function sec:create-role(${NEW_ROLE}, $compartment ${S}?, $external-names ${S}*) as xs:unsignedLong {
  sec:refuse("External names", $external-names), sec:create-role(${passed(NEW_ROLE)}, $compartment)
};
declare function sec:user-set-password($name ${S}, $password ${S}) ${NOTHING} {
  sec:set("user", sec:user-key($name), "password", $password)
};
declare function sec:user-set-name($name ${S}, $new-name ${S}, $password ${S}) ${NOTHING} {
  let $old := map:remove(sec:get("user", sec:user-key($name)), ("id", "user-name"))
  return (sec:remove-user($name), sec:change("create", "user", ($old, map { "user-name": $new-name, "password": $password }))[false()])
};
declare function sec:uid-for-name($name ${S}) as xs:unsignedLong* { sec:find("user", sec:user-key($name)) ! xs:unsignedLong(?id) };
declare function sec:get-role-ids() as element()* { sec:get-role-ids(sec:all("role")?role-name) };
declare function sec:get-role-ids($names ${S}*) as element()* { sec:role-ids(distinct-values($names))/* };
declare function sec:user-privileges($name ${S}) as element()* { sec:privileges-of(sec:user-get-roles($name)) };
declare function sec:role-privileges($name ${S}) as element()* { sec:privileges-of(($name, sec:role-get-roles($name))) };
declare function sec:role-get-compartment($name ${S}) ${S}? { sec:get("role", sec:role-key($name))?compartment };
declare function sec:check-admin() ${NOTHING} {
  if (xdmp:get-current-roles() = xdmp:role("admin")) then () else sec:fail("SEC-NOADMIN", "The user lacks the role admin")
};`;

const privilegesAndAmps = (): string => `
declare function sec:create-privilege($name ${S}, ${KEYS.privilege}, $roles ${S}*) as xs:unsignedLong {
  sec:change("create", "privilege", map { "privilege-name": $name, "action": $action, "kind": $kind, "role": array { $roles } })
};
declare function sec:get-privilege(${KEYS.privilege}) as element()? {
  sec:privilege-element(sec:get("privilege", sec:privilege-key($action, $kind)))
};
declare function sec:privilege-set-name(${KEYS.privilege}, $name ${S}) ${NOTHING} {
  let $old := sec:get("privilege", sec:privilege-key($action, $kind))
  return (sec:remove-privilege($action, $kind), sec:create-privilege($name, $action, $kind, $old?role?*)[false()])
};
declare function sec:create-amp(${KEYS.amp}, $roles ${S}*) as xs:unsignedLong {
  sec:change("create", "amp", (sec:amp-key(${passed(KEYS.amp)}), map { "role": array { $roles } }))
};
declare function sec:get-amp(${KEYS.amp}) as element()? {
  let $amp := sec:get("amp", sec:amp-key(${passed(KEYS.amp)}))
  return <sec:amp>
    <sec:amp-id>{ $amp?id }</sec:amp-id>
    <sec:namespace>{ $namespace }</sec:namespace>
    <sec:local-name>{ $local-name }</sec:local-name>
    <sec:document-uri>{ $document-uri }</sec:document-uri>
    <sec:database>{ $database }</sec:database>
    { sec:role-ids($amp?role?*) }
  </sec:amp>
};`;

const protectedCollections = (): string => `
declare function sec:protect-collection($uri ${S}, $permissions as item()*) as xs:unsignedLong {
  let $action := if (exists(sec:find("protected-collection", sec:collection-key($uri)))) then "update" else "create"
  return sec:change($action, "protected-collection", map { "collection": $uri, "permission": array { sec:named-permissions($permissions) } })
};
declare function sec:unprotect-collection($uri ${S}) ${NOTHING} {
  sec:change("remove", "protected-collection", sec:collection-key($uri))[false()]
};
declare function sec:get-collection($uri ${S}) as element() {
  let $collection := sec:get("protected-collection", sec:collection-key($uri))
  return <sec:collection>
    <sec:collection-id>{ $collection?id }</sec:collection-id>
    <sec:uri>{ $uri }</sec:uri>
    <sec:permissions>{ sec:permission-elements($collection) }</sec:permissions>
  </sec:collection>
};
declare function sec:collection-get-permissions($uri ${S}) as element()* { sec:get-collection($uri)/sec:permissions/* };
declare function sec:collection-set-permissions($uri ${S}, $permissions as item()*) ${NOTHING} {
  sec:set("protected-collection", sec:collection-key($uri), "permission", array { sec:named-permissions($permissions) })
};
declare function sec:collection-add-permissions($uri ${S}, $permissions as item()*) ${NOTHING} {
  sec:collection-set-permissions($uri, (sec:permissions-but($uri, $permissions), $permissions))
};
declare function sec:collection-remove-permissions($uri ${S}, $permissions as item()*) ${NOTHING} {
  sec:collection-set-permissions($uri, sec:permissions-but($uri, $permissions))
};
declare %private function sec:permissions-but($uri, $permissions) {
  for $old in sec:collection-get-permissions($uri)
  where not(some $each in sec:named-permissions($permissions) satisfies deep-equal($each, sec:named-permissions($old)))
  return $old
};`;

export function securityLibrary(): string {
  return [
    base(),
    ...Object.entries(KEYS).map(([kind, parameters]) => ofEveryKind(kind, parameters)),
    ...["user", "role"].map(ofUserOrRole),
    usersAndRoles(),
    privilegesAndAmps(),
    protectedCollections(),
    credentials(),
    ...COLLECTIONS.map(
      (name) => `declare function sec:${name}-collection() ${S} { "http://marklogic.com/xdmp/${name}" };`,
    ),
    `declare function sec:security-namespace() ${S} { "http://marklogic.com/xdmp/security" };`,
  ].join("\n");
}
