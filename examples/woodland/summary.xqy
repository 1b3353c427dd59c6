xquery version "1.0-ml";

for $plot in /plot[next-cut]
let $year := xs:integer($plot/next-cut)
group by $species := string($plot/species)
order by min($year)
return $species || ": " || count($plot) || " plots, to be cut from " || min($year) || " to " || max($year),

count(/plot[reserve][not(next-cut)]) || " reserves left alone, "
  || count(/plot[not(reserve)][not(next-cut)]) || " plots without a plan"
