(: Four hazels are due, and then an ash falls across the road. :)
for $number in 1 to 4
return xdmp:spawn("fell.xqy", map:entry("tree", "hazel-" || $number)),

xdmp:spawn(
  "fell.xqy",
  map:entry("tree", "ash"),
  <options xmlns="xdmp:eval"><priority>higher</priority></options>
)
