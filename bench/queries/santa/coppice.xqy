xquery version "1.0-ml";
(: One transaction of the job. It queues the next one for as long as it finds work. :)

let $waiting := (/kid[nice][not(toy)])[1 to 1000]
let $toys := /toys/toy
where exists($waiting)
return (
  xdmp:log(count($waiting) || " kids"),
  for $kid in $waiting
  let $pick := 1 + xdmp:random(count($toys) - 1)
  return xdmp:node-insert-child($kid, $toys[$pick]),
  xdmp:spawn("coppice.xqy")
)
