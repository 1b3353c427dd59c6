let $trees := for $felled in /felled order by xs:dateTime($felled/@began) return string($felled/@tree)
return (
  "The hazels, in order: " || string-join($trees[. != "ash"], ", "),
  "The ash, ordered last, " || (if ($trees[last()] = "ash") then "waited for them" else "did not wait for them")
)
