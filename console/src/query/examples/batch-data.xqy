xquery version "1.0-ml";

let $species := ("willow", "hazel", "hazel", "chestnut", "hazel", "hornbeam", "chestnut", "oak")
let $years := map:new((
  map:entry("willow", 3), map:entry("hazel", 8), map:entry("chestnut", 15),
  map:entry("hornbeam", 20), map:entry("oak", 25)
))
for $id in 1 to 10000
let $uri := "/examples/plots/" || $id || ".xml"
let $grown := $species[$id mod 8 + 1]
where not(doc-available($uri))
return xdmp:document-insert(
  $uri,
  <plot id="{ $id }">
    <species>{ $grown }</species>
    <last-cut>{ 2024 + $id mod 3 }</last-cut>
    <rotation>{ map:get($years, $grown) }</rotation>
  </plot>,
  xdmp:default-permissions(),
  "example-plots"
)
