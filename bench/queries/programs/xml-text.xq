xquery version "3.1";
(: Elements with namespaces, serialized, parsed again and compared. :)
declare variable $n as xs:integer external := 40000;

let $feed :=
  <feed xmlns="urn:example:feed" xmlns:m="urn:example:meta">{
    for $i in 1 to $n
    return <entry m:id="{$i}" lang="{("en", "de", "ja")[$i mod 3 + 1]}">
      <title>Fish &amp; chips, № {$i}</title>
      <m:rank>{$i mod 10}</m:rank>
      <summary>{"a < b", $i * 3}</summary>
    </entry>
  }</feed>
let $text := serialize($feed)
let $parsed := parse-xml($text)/*
return string-join((
  deep-equal($feed, $parsed),
  count($parsed/*[@lang = "de"][*:rank > 4]/following-sibling::*[1]),
  count(distinct-values($parsed//*/local-name())),
  count($parsed//*:title | $parsed//*:summary)
), " ")
