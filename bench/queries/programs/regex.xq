xquery version "3.1";
(: Regular expressions: testing, rewriting and taking apart the lines of a log. :)
declare variable $n as xs:integer external := 60000;

let $lines :=
  for $i in 1 to $n
  return concat(
    "10.", $i mod 256, ".", $i * 7 mod 256, ".1 [2024-0", $i mod 9 + 1, "-1", $i mod 10, "] ",
    ("GET", "POST", "put")[$i mod 3 + 1], " /shop/item-", $i, ".html?user=u", $i mod 97, "@example.org ",
    (200, 404, 500, 200)[$i mod 4 + 1]
  )
let $failed := $lines[matches(., "\] (get|put) \S+ [45]\d\d$", "i")]
let $masked := $lines ! replace(replace(., "\w+@(\w+)\.org", "***@$1"), "(\d{4})-(\d\d)-(\d\d)", "$3/$2/$1")
let $items := $failed ! analyze-string(., "item-(\d+)\.(\p{L}+)")//fn:group[@nr = 1] ! xs:integer(.)
return count($failed) || " " || sum($masked ! count(tokenize(., "[\s/.]+"))) || " " || sum($items)
