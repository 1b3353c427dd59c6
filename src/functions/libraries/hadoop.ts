/** What mlcp asks of /MarkLogic/hadoop.xqy. A database's forests are only names, so one stands for all of it. */
export const HADOOP_LIBRARY = String.raw`xquery version "1.0-ml";
module namespace hadoop = "http://marklogic.com/xdmp/hadoop";
declare namespace sec = "http://marklogic.com/xdmp/security";

declare private function hadoop:forest() as xs:unsignedLong {
  xdmp:database-forests(xdmp:database())[1]
};

declare function hadoop:get-forest-host-map() as item()+ {
  hadoop:forest(), xdmp:host-name()
};

declare function hadoop:get-directory-creation() as xs:string {
  "manual"
};

(: The forest, how many documents the path and the query select, and the host. All three arguments are code. :)
declare function hadoop:get-splits($prolog as xs:string, $path as xs:string, $query as xs:string) as item()+ {
  let $selected := if ($query = "()") then $path else concat("cts:search(", $path, ", ", $query, ")")
  return (hadoop:forest(), xdmp:eval(concat($prolog, " count(", $selected, ")")), xdmp:host-name())
};

declare function hadoop:get-permissions($permissions as element(sec:permission)*) as element(sec:permission)* {
  for $permission in $permissions
  return <sec:permission>{
    $permission/sec:capability,
    $permission/sec:role-id,
    <sec:role-name>{ xdmp:role-name($permission/sec:role-id) }</sec:role-name>
  }</sec:permission>
};
`;
