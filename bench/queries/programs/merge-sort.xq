xquery version "3.1";
(: A merge sort and a quicksort, written with head, tail and filters. :)
declare variable $n as xs:integer external := 30000;

declare function local:merge($a as xs:integer*, $b as xs:integer*, $done as xs:integer*) as xs:integer* {
  if (empty($a) or empty($b)) then ($done, $a, $b)
  else if (head($a) le head($b)) then local:merge(tail($a), $b, ($done, head($a)))
  else local:merge($a, tail($b), ($done, head($b)))
};

declare function local:merge-sort($values as xs:integer*) as xs:integer* {
  let $half := count($values) idiv 2
  return
    if ($half = 0) then $values
    else local:merge(
      local:merge-sort(subsequence($values, 1, $half)),
      local:merge-sort(subsequence($values, $half + 1)),
      ()
    )
};

declare function local:quicksort($values) {
  if (count($values) <= 1) then $values
  else
    let $pivot := $values[1]
    return (local:quicksort($values[. < $pivot]), $values[. = $pivot], local:quicksort($values[. > $pivot]))
};

let $values := for $i in 1 to $n return ($i * $i * 7919 + $i * 104729) mod 1000003
let $sorted := local:merge-sort($values)
return deep-equal($sorted, local:quicksort($values)) || " " || $sorted[$n idiv 2]
