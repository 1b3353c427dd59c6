(: The words for which a search and a scan of all the text find different characters. :)
let $scanned := map:map()
let $_ :=
  for $character in collection()/character
  let $text := string-join($character//text(), " ") => normalize-unicode("NFKD") => replace("\p{M}", "")
  for $word in distinct-values(tokenize(lower-case($text), "[^\p{L}\p{N}]+"))
  return map:put($scanned, $word, (map:get($scanned, $word), $character))
return
  $words[not(deep-equal(map:get($scanned, .)/literal, cts:search(/character, cts:word-query(.))/literal))]
