// /MarkLogic/triggers.xqy. A trigger is a document of the database that the functions run against.
import { TRIGGERS_DIRECTORY, TRIGGERS_NAMESPACE } from "../../database/triggers/trigger.ts";
import { MEMBERS } from "./library-base.ts";

const S = "as xs:string";
const NOTHING = "as empty-sequence()";

/** A function that sets one child of a trigger's element. */
const setter = (name: string, type: string, content: string, old: string = name): string => `
declare function trgr:trigger-set-${name}($name ${S}, $value as ${type}) ${NOTHING} {
  xdmp:node-replace(trgr:get-trigger($name)/trgr:${old}, ${content})
};`;

const permissions = (verb: string): string => `
declare function trgr:trigger-${verb}-permissions($name ${S}, $permissions as item()*) ${NOTHING} {
  xdmp:document-${verb}-permissions(trgr:uri-of($name), trgr:members($permissions))
};`;

const NEW = `$name ${S}, $description ${S}?, $event as element(), $module as element(trgr:module), $enabled as xs:boolean, $permissions as item()*`;
const PASSED = "$name, $description, $event, $module, $enabled, $permissions";

const parts = (): string => `
declare function trgr:trigger-module($database as xs:unsignedLong, $root ${S}, $path ${S}) as element(trgr:module) {
  <trgr:module><trgr:database>{ $database }</trgr:database><trgr:root>{ $root }</trgr:root><trgr:path>{ $path }</trgr:path></trgr:module>
};
declare function trgr:trigger-data-event($scope as element(), $content as element(), $when as element(trgr:when)) as element() {
  <trgr:data-event>{ $scope, $content, $when }</trgr:data-event>
};
declare function trgr:trigger-database-online-event($user ${S}) as element() {
  error(QName("", "COPPICE-UNSUPPORTED"), "Triggers on a database coming online are not supported")
};
declare function trgr:document-scope($uri ${S}) as element() {
  <trgr:document-scope><trgr:uri>{ $uri }</trgr:uri></trgr:document-scope>
};
declare function trgr:collection-scope($uri ${S}) as element() {
  <trgr:collection-scope><trgr:uri>{ $uri }</trgr:uri></trgr:collection-scope>
};
declare function trgr:directory-scope($uri ${S}, $depth ${S}) as element() {
  <trgr:directory-scope><trgr:uri>{ $uri }</trgr:uri><trgr:depth>{ $depth }</trgr:depth></trgr:directory-scope>
};
declare function trgr:document-content($kind ${S}) as element() {
  <trgr:document-content><trgr:update-kind>{ $kind }</trgr:update-kind></trgr:document-content>
};
declare function trgr:property-content($name as xs:QName) as element() {
  <trgr:property-content><trgr:property-name>
    <trgr:namespace-uri>{ namespace-uri-from-QName($name) }</trgr:namespace-uri>
    <trgr:localname>{ local-name-from-QName($name) }</trgr:localname>
  </trgr:property-name></trgr:property-content>
};
declare function trgr:any-property-content() as element() { <trgr:any-property-content/> };
declare function trgr:any-custom-property-content() as element() { <trgr:any-custom-property-content/> };
declare function trgr:pre-commit() as element(trgr:when) { <trgr:when>pre-commit</trgr:when> };
declare function trgr:post-commit() as element(trgr:when) { <trgr:when>post-commit</trgr:when> };`;

export const triggersLibrary = (): string => `xquery version "3.1";
module namespace trgr = "${TRIGGERS_NAMESPACE}";
declare namespace xdmp = "http://marklogic.com/xdmp";

declare function trgr:triggers-uri() ${S} { "${TRIGGERS_DIRECTORY}" };
declare function trgr:triggers-collection() ${S} { "${TRIGGERS_NAMESPACE}" };
declare function trgr:triggers-namespace() ${S} { "${TRIGGERS_NAMESPACE}" };
declare function trgr:get-unique-trigger-id() as xs:unsignedLong { xdmp:random() };

declare %private function trgr:all() { xdmp:directory(trgr:triggers-uri())/trgr:trigger };
declare %private function trgr:members($items) { ${MEMBERS} };
declare %private function trgr:uri-of($name) { xdmp:node-uri(trgr:get-trigger($name)) };

declare %private function trgr:found($trigger, $key) {
  if ($trigger) then $trigger[1] else error(QName("", "TRGR-TRIGGERDNE"), "There is no trigger " || $key)
};

declare %private function trgr:unused($name) {
  if (trgr:all()[trgr:trigger-name = $name]) then error(QName("", "TRGR-TNEXISTS"), "The trigger " || $name || " exists already")
  else $name
};

declare function trgr:get-trigger($name ${S}) as element() { trgr:found(trgr:all()[trgr:trigger-name = $name], $name) };
declare function trgr:get-trigger-by-id($id as xs:unsignedLong) as element() {
  trgr:found(trgr:all()[trgr:trigger-id = string($id)], $id)
};

declare function trgr:create-trigger(${NEW}) as xs:unsignedLong { trgr:create-trigger(${PASSED}, true()) };
declare function trgr:create-trigger(${NEW}, $recursive as xs:boolean?) as xs:unsignedLong {
  trgr:create-trigger(${PASSED}, $recursive, "normal")
};
declare function trgr:create-trigger(${NEW}, $recursive as xs:boolean?, $priority ${S}) as xs:unsignedLong {
  let $id := trgr:get-unique-trigger-id()
  let $trigger :=
    <trgr:trigger>
      <trgr:trigger-id>{ $id }</trgr:trigger-id>
      <trgr:trigger-name>{ trgr:unused($name) }</trgr:trigger-name>
      <trgr:description>{ $description }</trgr:description>
      { $event, $module }
      <trgr:enabled>{ $enabled }</trgr:enabled>
      <trgr:recursive>{ ($recursive, true())[1] }</trgr:recursive>
      <trgr:task-priority>{ $priority }</trgr:task-priority>
    </trgr:trigger>
  return (xdmp:document-insert(trgr:triggers-uri() || $id, $trigger, trgr:members($permissions), trgr:triggers-collection()), $id)
};

declare function trgr:remove-trigger($name ${S}) ${NOTHING} { xdmp:document-delete(trgr:uri-of($name)) };
declare function trgr:trigger-enable($name ${S}) ${NOTHING} { trgr:trigger-set-enabled($name, true()) };
declare function trgr:trigger-disable($name ${S}) ${NOTHING} { trgr:trigger-set-enabled($name, false()) };
declare function trgr:trigger-get-permissions($name ${S}) as element()* { xdmp:document-get-permissions(trgr:uri-of($name)) };
declare function trgr:triggers-change-modules-database($old as xs:unsignedLong, $new as xs:unsignedLong) ${NOTHING} {
  trgr:all()/trgr:module/trgr:database[. = string($old)] ! xdmp:node-replace(., <trgr:database>{ $new }</trgr:database>)
};
${Object.entries({
  description: "string",
  enabled: "boolean",
  recursive: "boolean",
  "task-priority": "string",
})
  .map(([name, type]) => setter(name, `xs:${type}`, `<trgr:${name}>{ $value }</trgr:${name}>`))
  .join("")}
${setter("name", "xs:string", "<trgr:trigger-name>{ trgr:unused($value) }</trgr:trigger-name>", "trigger-name")}
${setter("module", "element(trgr:module)", "$value")}
${setter("event", "element()", "$value", "data-event")}
${["set", "add", "remove"].map(permissions).join("")}
${parts()}`;
