(: One commit that writes, edits and deletes a lane's documents, may queue tasks, and competes for one counter. :)
import module namespace counters = "counters" at "counters.xqy";
declare variable $input external;

let $step := xdmp:unquote($input)
let $lane := string($step/lane)
return (
  for $item in $step/writes
  return xdmp:document-insert($item/uri, xdmp:unquote($item/content), map:entry("collections", $lane)),
  for $item in $step/edits
  return xdmp:node-replace(doc($item/uri)/item, xdmp:unquote($item/content)/item),
  $step/deletes ! xdmp:document-delete(.),
  counters:add("/updates/" || $lane, 1),
  counters:add("/all/updates", 1),
  for $task in $step/tasks
  return xdmp:spawn("task.xqy", xdmp:from-json($task), map:entry("on-rollback", "discard"))
)
