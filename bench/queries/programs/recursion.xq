xquery version "3.1";
(: Deep recursion that is not in tail position, with and without declared types. :)
declare variable $n as xs:integer external := 50000;

declare function local:total($values as xs:integer*) as xs:integer {
  if (empty($values)) then 0 else head($values) + local:total(tail($values))
};

declare function local:reverse($items) {
  if (empty($items)) then () else (local:reverse($items[position() > 1]), $items[1])
};

declare function local:collatz($i) {
  if ($i = 1) then 0 else 1 + local:collatz(if ($i mod 2 = 0) then $i idiv 2 else 3 * $i + 1)
};

let $lengths := for $i in 1 to $n return local:collatz($i)
return local:total($lengths) || " " || local:reverse($lengths)[7]
