xquery version "3.1";
(: Writing comma-separated text, and reading it back into elements. :)
declare variable $n as xs:integer external := 100000;

let $names := ("id", "city", "amount", "note")
let $cities := ("Oslo", "Lima", "Kyoto", "São Paulo", "Accra")
let $text := string-join(
  for $i in 1 to $n
  return string-join(($i, $cities[$i mod 5 + 1], $i * 37 mod 1000, "  note  " || $i mod 13 || " "), ","),
  "&#10;"
)
let $rows :=
  for $line in tokenize($text, "\n")
  return <row>{
    for $field at $column in tokenize($line, ",")
    return element { $names[$column] } { normalize-space($field) }
  }</row>
return sum($rows[ends-with(city, "o")]/amount ! xs:integer(.)) || " " || count($rows[note = "note 7"])
