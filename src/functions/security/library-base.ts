/** A script gives a list of permissions as an array. */
export const MEMBERS = `$items ! (if (. instance of Q{http://marklogic.com/xdmp/json}array) then Q{http://marklogic.com/xdmp/json}array-values(.) else .)`;

/** The start of /MarkLogic/security.xqy. A record is a map of the Management API's properties. */
export const base = (): string => `xquery version "3.1";
module namespace sec = "http://marklogic.com/xdmp/security";
declare namespace xdmp = "http://marklogic.com/xdmp";
declare namespace mutable = "http://marklogic.com/xdmp/map";

declare %private function sec:all($kind) { parse-json(xdmp:security-records($kind))?* };

declare %private function sec:find($kind, $key) {
  sec:all($kind)[every $name in map:keys($key) satisfies .($name) = $key($name)]
};

declare %private function sec:fail($code, $message) {
  error(QName("", $code), $message)
};

declare %private function sec:get($kind, $key) {
  let $found := sec:find($kind, $key)
  let $code := map { "user": "USER", "role": "ROLE", "privilege": "PRIV", "amp": "AMP", "protected-collection": "COLC" }($kind)
  return if (exists($found)) then $found else sec:fail("SEC-" || $code || "DNE", "There is no " || $kind || " " || string-join($key?*, " "))
};

declare %private function sec:change($action, $kind, $properties) {
  xdmp:security-change($action, $kind, serialize(map:merge($properties), map { "method": "json" }))
};

declare %private function sec:set($kind, $key, $name, $value) as empty-sequence() {
  sec:change("update", $kind, ($key, map { $name: $value }))[false()]
};

declare %private function sec:refuse($what, $given) as empty-sequence() {
  if ($given[. != ""]) then sec:fail("COPPICE-UNSUPPORTED", $what || " are not supported") else ()
};

declare %private function sec:user-key($name) { map { "user-name": $name } };
declare %private function sec:role-key($name) { map { "role-name": $name } };
declare %private function sec:collection-key($uri) { map { "collection": $uri } };

declare %private function sec:privilege-key($action, $kind) {
  map { "privilege-name": sec:get("privilege", map { "action": $action, "kind": $kind })?privilege-name, "kind": $kind }
};

declare %private function sec:amp-key($namespace, $local-name, $document-uri, $database) {
  map {
    "namespace": $namespace, "local-name": $local-name, "document-uri": $document-uri,
    "modules-database": if ($database = 0) then "" else xdmp:database-name($database)
  }
};

declare %private function sec:role-id($name) { xs:unsignedLong(sec:get("role", sec:role-key($name))?id) };

declare %private function sec:members($items) { ${MEMBERS} };

(: From sec:permission elements, or the objects that a script has for them. :)
declare %private function sec:named-permissions($permissions) {
  for $each in sec:members($permissions)
  let $parts :=
    if ($each instance of node()) then ($each/sec:role-id, $each/sec:capability)
    else (mutable:get($each, "roleId"), mutable:get($each, "capability"))
  let $role := sec:get("role", map { "id": string($parts[1]) })
  return map { "role-name": $role?role-name, "capability": string($parts[2]) }
};

declare %private function sec:permission-elements($record) {
  $record?permission?* ! xdmp:permission(sec:role-id(?role-name), ?capability)
};

declare %private function sec:role-ids($names) {
  <sec:role-ids>{ $names ! <sec:role-id>{ sec:role-id(.) }</sec:role-id> }</sec:role-ids>
};

declare %private function sec:privilege-element($privilege) {
  <sec:privilege>
    <sec:privilege-id>{ $privilege?id }</sec:privilege-id>
    <sec:privilege-name>{ $privilege?privilege-name }</sec:privilege-name>
    <sec:action>{ $privilege?action }</sec:action>
    { sec:role-ids($privilege?role?*) }
    <sec:kind>{ $privilege?kind }</sec:kind>
  </sec:privilege>
};

declare %private function sec:privileges-of($roles) {
  let $names := sec:inherited($roles)
  return sec:all("privilege")[?role?* = $names] ! sec:privilege-element(.)
};

declare %private function sec:inherited($names) {
  let $more := distinct-values(($names, sec:all("role")[?role-name = $names]?role?*))
  return if (count($more) = count(distinct-values($names))) then $more else sec:inherited($more)
};

declare %private function sec:account($description, $roles, $permissions, $collections) {
  map {
    "description": string($description), "role": array { $roles },
    "permission": array { sec:named-permissions($permissions) }, "collection": array { $collections }
  }
};
`;
