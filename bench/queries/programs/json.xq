xquery version "3.1";
(: Maps and arrays written as JSON, parsed again and queried. :)
declare variable $n as xs:integer external := 40000;

let $text := serialize(
  array {
    for $i in 1 to $n
    return map {
      "id": $i,
      "name": "user ""number"" " || $i,
      "active": $i mod 3 = 0,
      "tags": array { (1 to $i mod 4) ! ("tag" || .) },
      "address": map { "zip": string(10000 + $i mod 977), "floor": $i mod 9 }
    }
  },
  map { "method": "json" }
)
let $users := parse-json($text)?*
return string-join((
  count($users[?active][?tags?* = "tag2"]),
  xs:integer(sum($users?address?floor)),
  count(distinct-values($users?address?zip)),
  sum($users ! string-length(?name))
), " ")
