import { CREDENTIALS } from "../http/credentials.ts";

/** The credentials of /MarkLogic/security.xqy. Each is a document that only the role security can read. */
export const credentials = (): string => `
declare %private function sec:credential-uri($name) {
  if (xdmp:database-name(xdmp:database()) = "Security") then "${CREDENTIALS}" || xdmp:credential-id($name)
  else sec:fail("SEC-NOTSECURITYDB", "Credentials are kept in the database Security, so this must run there")
};
declare %private function sec:stored-credential-uri($name) {
  let $uri := sec:credential-uri($name)
  return if (doc-available($uri)) then $uri else sec:fail("SEC-CREDDNE", "There is no credential " || $name)
};
declare function sec:uri-credential-target($pattern as xs:string, $authentication as xs:string) as element() {
  <sec:credential-target>
    <sec:uri-pattern>{ $pattern }</sec:uri-pattern>
    <sec:authentication>{ $authentication }</sec:authentication>
  </sec:credential-target>
};
declare function sec:create-credential($name as xs:string, $description as xs:string, $username as xs:string?, $password as xs:string?,
    $certificate as xs:string?, $key as xs:string?, $signing as xs:boolean, $targets as element()*, $permissions as item()*) as xs:unsignedLong {
  sec:refuse("Certificates in credentials", ($certificate, $key)),
  if (doc-available(sec:credential-uri($name))) then sec:fail("SEC-CREDEXISTS", "There is a credential " || $name || " already") else (),
  xdmp:document-insert(
    sec:credential-uri($name),
    <sec:credential>
      <sec:credential-name>{ $name }</sec:credential-name>
      <sec:description>{ $description }</sec:description>
      <sec:username>{ $username }</sec:username>
      <sec:password>{ $password }</sec:password>
      { $targets, sec:named-permissions($permissions)[?capability = ("read", "execute")] ! <sec:role-name>{ ?role-name }</sec:role-name> }
    </sec:credential>,
    ("read", "update") ! xdmp:permission("security", .)
  ),
  xdmp:credential-id($name)
};
declare function sec:credential-get-id($name as xs:string) as xs:unsignedLong {
  sec:stored-credential-uri($name) ! xdmp:credential-id($name)
};
declare function sec:remove-credential($name as xs:string) as empty-sequence() {
  xdmp:document-delete(sec:stored-credential-uri($name))
};`;
