xquery version "1.0-ml";
(: Each task plans 250 plots, then queues the next.
   Its updates and its spawn are one commit, so a
   crash loses nothing and repeats nothing.

   Watch it under Tasks, or run this again to see
   how far it has come. :)

declare function local:unplanned() {
  collection("example-plots")/plot[not(next-cut)]
};

declare function local:plan-batch() {
  let $plots := subsequence(local:unplanned(), 1, 250)
  where exists($plots)
  return (
    for $plot in $plots
    let $year := $plot/last-cut + $plot/rotation
    let $cut := <next-cut>{ $year }</next-cut>
    return xdmp:node-insert-child($plot, $cut),

    xdmp:log("Planned " || count($plots) || " plots"),
    xdmp:sleep(400), (: leaves time to watch :)
    xdmp:spawn-function(local:plan-batch#0)
  )
};

xdmp:spawn-function(local:plan-batch#0);

for $plot in collection("example-plots")/plot
group by $species := string($plot/species)
order by count($plot) descending
return object-node {
  "species": $species,
  "plots": count($plot),
  "planned": count($plot/next-cut)
}
