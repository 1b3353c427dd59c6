xquery version "3.1";
(: A join: the first-grade characters, each with its variants in JIS X 0208. :)
<variants>{
  for $character in collection()//character[misc/grade = "1"]
  for $code in $character/misc/variant[@var_type = "jis208"]
  for $variant in collection()//character[codepoint/cp_value[@cp_type = "jis208"] = $code]
  order by string($character/literal), string($variant/literal)
  return <pair of="{$character/literal}">{$variant/literal}</pair>
}</variants>
