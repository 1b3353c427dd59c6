(: Every document, and what the indexes say of them, as JSON. :)
import module namespace counters = "counters" at "counters.xqy";
declare variable $input external;

declare function local:uris($query) { array { cts:uris((), (), $query) } };

let $asked := xdmp:unquote($input)
let $lanes := $asked/lanes
return serialize(map {
  "documents": array { doc()[not(counter)] ! array { xdmp:node-uri(.), xdmp:quote(node()) } },
  "updates": counters:total("/all/"),
  "lanes": array {
    for $lane in $lanes
    return map {
      "updates": sum(doc("/updates/" || $lane)/counter/xs:integer(.)),
      "sum": counters:total("/sums/" || $lane || "/"),
      "collection": local:uris(cts:collection-query($lane))
    }
  },
  "tagged": local:uris(cts:word-query($asked/tag)),
  "xmlAbove": count(/item[n > $asked/bound]),
  "above": if (data($asked/hasIndex)) then local:uris(cts:element-range-query(xs:QName("n"), ">", xs:int($asked/bound))) else ()
}, map { "method": "json" })
