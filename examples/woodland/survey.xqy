xquery version "1.0-ml";
(: Makes up a survey of 10,000 plots. Every eleventh is a reserve. :)
let $species := /rotations/rotation/string(@species)
for $id in 0 to 9999
return xdmp:document-insert(
  "/plots/" || $id || ".xml",
  <plot id="{ $id }">
    <species>{ $species[$id mod count($species) + 1] }</species>
    <last-cut>{ 2024 + $id mod 3 }</last-cut>
    { if ($id mod 11 = 0) then <reserve/> else () }
  </plot>
)
