xquery version "3.1";
(: JSON turned into XML, filtered, and turned back. :)
declare variable $n as xs:integer external := 30000;

let $text := "[" || string-join(
  for $i in 1 to $n
  return ``[{"sensor":"s`{$i mod 50}`","ok":`{$i mod 7 != 0}`,"readings":[`{$i mod 100}`,`{$i mod 31}`.5,null]}]``,
  ","
) || "]"
let $faulty := json-to-xml($text)/fn:array/fn:map[fn:boolean[@key = "ok"] = "false" or fn:array/fn:number > 80]
let $report := xml-to-json(<array xmlns="http://www.w3.org/2005/xpath-functions">{$faulty}</array>)
return count($faulty) || " " || string-length($report)
