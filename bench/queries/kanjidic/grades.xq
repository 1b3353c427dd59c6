xquery version "3.1";
(: Grouping: for each school grade, its characters and their mean number of strokes. :)
string-join(
  for $character in collection()//character[misc/grade]
  let $strokes := xs:integer($character/misc/stroke_count[1])
  group by $grade := xs:integer($character/misc/grade)
  order by $grade
  return $grade || "=" || count($character) || "/" || format-number(avg($strokes), "0.00"),
  " "
)
