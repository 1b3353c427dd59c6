xquery version "3.1";
(: Ranking: the ten commonest on readings. :)
let $ranked :=
  for $reading in collection()//reading[@r_type = "ja_on"]
  group by $text := string($reading)
  order by count($reading) descending, $text
  return $text || "=" || count($reading)
return string-join(subsequence($ranked, 1, 10), " ")
