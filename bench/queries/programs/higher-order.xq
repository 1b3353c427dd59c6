xquery version "3.1";
(: Closures, partial application and the functions that take functions. :)
declare variable $n as xs:integer external := 500000;

declare function local:compose($steps as (function(xs:integer) as xs:integer)*) as function(*) {
  fold-left($steps, function($x) { $x }, function($before, $step) { function($x) { $step($before($x)) } })
};

declare function local:scale($factor as xs:integer, $x as xs:integer) as xs:integer { $factor * $x mod 10007 };

let $mix := local:compose((local:scale(31, ?), function($x) { $x + 17 }, local:scale(57, ?)))
let $values := (1 to $n) => for-each($mix) => filter(function($x) { $x mod 4 != 1 })
let $steps := for-each-pair($values, tail($values), function($a, $b) { abs($a - $b) })
return fold-left($steps, 0, function($sum, $step) { $sum + $step })
  || " " || sort($values, (), function($x) { -$x })[1000]
