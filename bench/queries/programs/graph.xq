xquery version "3.1";
(: Breadth-first search, with the edges and the visited nodes in maps. :)
declare variable $n as xs:integer external := 100000;

declare variable $edges := map:merge(
  for $node in 0 to $n - 1
  return map:entry($node, (($node * 2 + 1) mod $n, ($node * 7 + 3) mod $n, ($node + 11) mod $n))
);

declare function local:search($frontier as xs:integer*, $depths as map(*), $depth as xs:integer) as map(*) {
  if (empty($frontier)) then $depths
  else
    let $known := map:merge(($depths, $frontier ! map { .: $depth }))
    let $next := distinct-values($frontier ! $edges(.))[not(map:contains($known, .))]
    return local:search($next, $known, $depth + 1)
};

let $depths := local:search(0, map {}, 0)
return map:size($depths) || " " || max($depths?*) || " " || sum($depths?*)
