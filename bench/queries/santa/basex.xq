(: One transaction of the job. The command line names it once for each batch. :)
let $toys := db:get("bench", "toys.xml")/toys/toy
for $kid in (db:get("bench")/kid[nice][not(toy)])[position() <= 1000]
let $pick := 1 + random:integer(count($toys))
return insert node $toys[$pick] into $kid
