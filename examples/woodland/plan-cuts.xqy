xquery version "1.0-ml";
(:
  Plans the next cut of up to 2,000 plots, then queues itself for the rest. Reserves are never cut.
  A batch's updates and the task that it queues are one commit, so a crash repeats and loses nothing.
:)
declare variable $batch as xs:integer external := 1;

(: The indexes find these plots, so the last batch costs no more than the first. :)
let $plots := (/plot[not(reserve)][not(next-cut)])[1 to 2000]
where exists($plots)
return (
  for $plot in $plots
  let $years := /rotations/rotation[@species = $plot/species]/@years
  return xdmp:node-insert-child($plot, <next-cut>{ $plot/last-cut + $years }</next-cut>),

  xdmp:log("Batch " || $batch || " plans " || count($plots) || " plots"),
  xdmp:spawn("plan-cuts.xqy", (xs:QName("batch"), $batch + 1))
)
