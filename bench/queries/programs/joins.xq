xquery version "3.1";
(: Joins on equal values, in a predicate and in nested loops, and on a range. :)
declare variable $n as xs:integer external := 5000;

let $shop := <shop>{
  for $i in 1 to $n idiv 5 return <customer id="c{$i}" limit="{$i * 17 mod 1000}"/>,
  for $i in 1 to $n idiv 10 return <product code="{$i}" price="{$i * 29 mod 1000}"/>,
  for $i in 1 to $n
  return <order customer="c{$i * 7 mod ($n idiv 4 + 1)}" product="{$i * 3 mod ($n idiv 10 + 1) + 1}"/>
}</shop>
let $spent :=
  for $customer in $shop/customer, $order in $shop/order, $product in $shop/product
  where $order/@customer eq $customer/@id and $product/@code = $order/@product
  return xs:integer($product/@price)
let $idle := $shop/customer[not(@id = $shop/order/@customer)]
let $affordable :=
  for $customer in $shop/customer
  return count($shop/product[number(@price) <= number($customer/@limit)])
return sum($spent) || " " || count($idle) || " " || sum($affordable)
