xquery version "3.1";
(: Grouping elements by two keys, and windows over the groups. :)
declare variable $n as xs:integer external := 200000;

let $sales :=
  for $i in 1 to $n
  return <sale shop="shop{$i * 7 mod 211}" month="{$i mod 12 + 1}"><units>{$i * 13 mod 50}</units></sale>
let $totals :=
  for $sale in $sales
  group by $shop := string($sale/@shop), $month := xs:integer($sale/@month)
  order by $shop, $month
  return <total shop="{$shop}" sales="{count($sale)}" units="{sum($sale/units)}" most="{max($sale/units)}"/>
let $years :=
  for tumbling window $year in $totals
    start $first previous $before when not($first/@shop = $before/@shop)
  return xs:integer(sum($year/@units) + max($year/@sales) + min($year/@most))
return count($totals) || " " || count($years) || " " || max($years)
