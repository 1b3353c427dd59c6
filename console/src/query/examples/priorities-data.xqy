xquery version "1.0-ml";

for $id in 1 to 240
let $uri := "/examples/orders/" || $id || ".json"
let $urgent := $id mod 4 = 0
where not(doc-available($uri))
return xdmp:document-insert(
  $uri,
  object-node {
    "work": (if ($urgent) then "clear the track at plot " else "cut the hazel in plot ") || $id,
    "priority": if ($urgent) then "higher" else "normal",
    "seconds": 3 + $id mod 5
  },
  xdmp:default-permissions(),
  "example-orders"
)
