(: Stands in for slow work on one tree. :)
declare variable $tree external;

xdmp:log(concat("started on ", $tree)),
xdmp:sleep(500),
xdmp:log(concat("felled ", $tree))
