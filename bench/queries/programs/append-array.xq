xquery version "3.1";
(: An array as a stack: append to it in a fold, take from its end, and overwrite members. :)
declare variable $n as xs:integer external := 300000;

let $stack := fold-left(1 to $n, [], function($stack, $i) {
  if ($i mod 5 = 0) then array:remove($stack, array:size($stack)) else array:append($stack, $i * 3)
})
let $changed := fold-left(1 to array:size($stack) idiv 7, $stack, function($stack, $i) {
  array:put($stack, $i * 7, $stack($i) + 1)
})
return array:size($changed) || " " || sum($changed?*)
