// A configuration holds the elements of xdmp:resources. What is edited is marked, and only that is saved.

/** The first parameter of most functions, and what those that edit return. */
export const CONFIG = "$config as element(configuration)";
export const EDITED = "as element(configuration)";

export const CORE = `xquery version "3.1";
module namespace admin = "http://marklogic.com/xdmp/admin";
declare namespace db = "http://marklogic.com/xdmp/database";
declare namespace gr = "http://marklogic.com/xdmp/group";
declare namespace mt = "http://marklogic.com/xdmp/mimetypes";
declare namespace xdmp = "http://marklogic.com/xdmp";

declare function admin:get-configuration() ${EDITED} {
  <configuration>{
    ("database", "forest", "server", "task-server", "host", "group", "mimetype") ! xdmp:resources(.)
  }</configuration>
};

declare function admin:save-configuration(${CONFIG}) as empty-sequence() {
  xdmp:edit-resources(
    $config/*[@deleted or */@changed] ! element { node-name() } { @deleted, admin:name-of(.) | *[@changed] }
  )
};

declare function admin:save-configuration-without-restart(${CONFIG}) as xs:unsignedLong* {
  admin:save-configuration($config)
};

declare %private function admin:fail($code, $message) {
  error(QName("", $code), $code, $message)
};

declare %private function admin:all($config, $kind) {
  $config/*[local-name() = $kind][not(@deleted)]
};

declare %private function admin:name-of($resource) {
  $resource/*[local-name() = ("name", local-name($resource) || "-name")]
};

declare %private function admin:ids($resources) {
  $resources/*:id ! xs:unsignedLong(.)
};

(: The task server's id serves as that of a server too. :)
declare %private function admin:with-id($config, $kind, $id) {
  let $kinds := ($kind, "task-server"[$kind = "server"])
  return admin:found(admin:all($config, $kinds)[*:id = string($id)], $kind, $id)
};

declare %private function admin:with-name($config, $kind, $name) {
  admin:all($config, ($kind, "task-server"[$kind = "server"]))[admin:name-of(.) = $name]
};

declare %private function admin:found($resource, $kind, $which) {
  if ($resource) then $resource
  else admin:fail("ADMIN-NOSUCH" || upper-case($kind), "There is no " || $kind || " " || $which)
};

(: Properties name each other, where the library's functions take ids. None is 0, or the empty name. :)
declare %private function admin:name-for($config, $kind, $id) {
  if (empty($id) or string($id) = ("0", "file-system")) then ""
  else if ($kind = "user") then admin:user-name($id)
  else string(admin:name-of(admin:with-id($config, $kind, $id)))
};

declare %private function admin:id-for($config, $kind, $name) {
  if (string($name) = "") then xs:unsignedLong(0)
  else if ($kind = "user") then xdmp:user($name)
  else admin:ids(admin:found(admin:with-name($config, $kind, $name), $kind, $name))
};

declare %private function admin:user-name($id) {
  string(admin:found(xdmp:resources("user")[*:id = string($id)], "user", $id)/*:user-name)
};

declare %private function admin:child($parent, $name, $content) {
  element { QName(namespace-uri($parent), $name) } { $content }
};

(: Gives the element these children, in place of those with the same names. :)
declare %private function admin:with-children($parent, $children) {
  element { node-name($parent) } {
    $parent/@*, $parent/*[not(local-name() = $children ! local-name())], $children
  }
};

declare %private function admin:with-values($resource, $values as map(*)) {
  admin:with-children($resource, map:for-each($values, function($name, $content) {
    admin:child($resource, $name, (attribute changed { "" }, $content))
  }))
};

declare %private function admin:set($resource, $values as map(*)) {
  <configuration>{
    $resource/../* ! (if (. is $resource) then admin:with-values(., $values) else .)
  }</configuration>
};

declare %private function admin:create($config, $kind, $name, $values as map(*)) {
  if (admin:with-name($config, $kind, $name))
  then admin:fail("ADMIN-DUPLICATENAME", "There is a " || $kind || " " || $name || " already")
  else
    let $new := xdmp:resources($kind, $name)
    let $named := map:put($values, local-name(admin:name-of($new)), $name)
    return <configuration>{ $config/*, admin:with-values($new, $named) }</configuration>
};

declare %private function admin:delete($config, $resources) {
  <configuration>{
    $config/* ! (if (. intersect $resources) then element { node-name() } { attribute deleted { "" }, admin:name-of(.) } else .)
  }</configuration>
};

(: What tells one entry of a list from another. The root collation is the default. :)
declare %private function admin:key($entry) {
  if ($entry/self::db:field) then string($entry/db:field-name)
  else string-join((
    $entry[not(*)]/text(),
    for $part in $entry/(* except (db:range-value-positions, db:invalid-values, db:collation, db:weight, gr:task-enabled))[. != ""]
    order by local-name($part)
    return local-name($part) || "=" || $part,
    $entry[not(db:scalar-type != "string")]/db:collation[. != ""][. != "http://marklogic.com/collation/"]
  ), " ")
};

declare %private function admin:adding($old, $entries) {
  let $duplicate := $entries[admin:key(.) = $old ! admin:key(.)][1]
  return
    if ($duplicate) then admin:fail("ADMIN-DUPLICATEITEM", "This " || local-name($duplicate) || " is there already: " || admin:key($duplicate))
    else ($old, $entries)
};

declare %private function admin:deleting($old, $entries) {
  let $missing := $entries[not(admin:key(.) = $old ! admin:key(.))][1]
  return
    if ($missing) then admin:fail("ADMIN-NOSUCHITEM", "This " || local-name($missing) || " is not there: " || admin:key($missing))
    else $old[not(admin:key(.) = $entries ! admin:key(.))]
};

declare %private function admin:members($parent, $list) {
  $parent/*[local-name() = $list]/*
};

declare %private function admin:add-to($resource, $list, $entries) {
  admin:set($resource, map { $list: admin:adding(admin:members($resource, $list), $entries) })
};

declare %private function admin:delete-from($resource, $list, $entries) {
  admin:set($resource, map { $list: admin:deleting(admin:members($resource, $list), $entries) })
};
`;
