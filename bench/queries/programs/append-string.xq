xquery version "3.1";
(: A string that grows in a recursion, and lines wrapped in a fold. :)
declare variable $n as xs:integer external := 30000;

declare function local:spell($i as xs:integer, $text as xs:string) as xs:string {
  if ($i > $n) then $text
  else local:spell($i + 1, concat($text, codepoints-to-string(97 + $i mod 26), $i mod 1000, " "))
};

let $wrapped := fold-left(tokenize(local:spell(1, "")), map { "text": "", "column": 0 }, function($page, $word) {
  let $column := $page?column + string-length($word) + 1
  return
    if ($column > 60) then map { "text": $page?text || "&#10;" || $word, "column": string-length($word) }
    else map { "text": $page?text || " " || $word, "column": $column }
})?text
return string-length($wrapped) || " " || count(tokenize($wrapped, "\n"))
