declare variable $uri external;

let $kid := doc($uri)/kid
return xdmp:node-insert-child($kid, <gift>{ if ($kid/nice) then "toy" else "coal" } for { $kid/name/string() }</gift>)
