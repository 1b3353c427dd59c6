xquery version "3.1";
(: Sorting elements by several keys, and strings by themselves. :)
declare variable $n as xs:integer external := 100000;

let $people :=
  for $i in 1 to $n
  let $hash := ($i * 48271) mod 2147483647
  return <person age="{$hash mod 80}" score="{$hash mod 1009}.5">
    <name>{codepoints-to-string((65 + $hash mod 26, 97 + $hash mod 23, 97 + $hash mod 19))}{$i}</name>
  </person>
let $ranked :=
  for $person in $people
  order by xs:integer($person/@age) descending, number($person/@score), $person/name
  return $person
let $names := sort($people/name/string())
return string-join((
  for $place in (1, $n idiv 3, $n) return ($ranked[$place]/name, $names[$place])
), " ")
