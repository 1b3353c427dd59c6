(: Six hazels are due, and then an ash falls across the road. Each priority has its own queue and
   its own threads, so the ash is cleared at once, and no hazel waits for it.

     coppice config apply crew.json
     coppice run work-orders.xqy
:)
for $number in 1 to 6
return xdmp:spawn("fell.xqy", map:entry("tree", concat("hazel ", $number))),

xdmp:spawn(
  "fell.xqy",
  map:entry("tree", "the ash on the road"),
  <options xmlns="xdmp:eval"><priority>higher</priority></options>
)
