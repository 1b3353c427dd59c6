(: CoRB joins the URIs of a batch with semicolons. :)
declare variable $URI external;

for $uri in tokenize($URI, ";")
let $kid := doc($uri)/kid
return xdmp:node-insert-child($kid, <gift>{ if ($kid/nice) then "toy" else "coal" } for { $kid/name/string() }</gift>)
