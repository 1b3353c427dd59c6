xquery version "3.1";
(: Sequences that grow an item at a time, in a recursion and in a fold. :)
declare variable $n as xs:integer external := 300000;

declare function local:collect($i as xs:integer, $found as xs:integer*) as xs:integer* {
  if ($i > $n) then $found
  else local:collect($i + 1, if ($i mod 3 = 0) then $found else ($found, $i * 2))
};

let $totals := fold-left(local:collect(1, ()), 0, function($totals, $value) {
  $totals, ($totals[last()] + $value) mod 9973
})
return count($totals) || " " || sum($totals)
