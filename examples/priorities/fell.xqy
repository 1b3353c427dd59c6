(: Stands in for slow work on one tree, and records when it began. :)
declare variable $tree external;

xdmp:sleep(250),
xdmp:log("felled " || $tree),
xdmp:document-insert("/felled/" || $tree || ".xml", <felled tree="{ $tree }" began="{ current-dateTime() }"/>)
