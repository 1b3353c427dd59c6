(: Adds to its lane's sum, and spawns two more until its depth is used up. :)
import module namespace counters = "counters" at "counters.xqy";
declare variable $lane external;
declare variable $amount external;
declare variable $depth external;
declare variable $slot external;

counters:add("/sums/" || $lane || "/" || xs:integer($slot) mod 16, $amount),
for $child in (1 to 2)[$depth > 0]
return xdmp:spawn("task.xqy", (
  xs:QName("lane"), $lane, xs:QName("amount"), $amount, xs:QName("depth"), $depth - 1, xs:QName("slot"), $slot * 2 + $child
))
