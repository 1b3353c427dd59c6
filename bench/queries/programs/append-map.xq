xquery version "3.1";
(: Counting words in a map that a fold extends. :)
declare variable $n as xs:integer external := 300000;

let $words := for $i in 1 to $n return "w" || ($i * $i + 7 * $i) mod ($n idiv 4 + 1)
let $counts := fold-left($words, map {}, function($counts, $word) {
  map:put($counts, $word, ($counts($word), 0)[1] + 1)
})
return map:size($counts) || " " || sum(map:for-each($counts, function($word, $count) {
  string-length($word) * $count * $count
}))
