xquery version "3.1";
(: Characters beyond the Basic Multilingual Plane: how many there are, and the sum of their code points. :)
let $code-points := (collection()//literal ! string-to-codepoints(.))[. > 65535]
return count($code-points) || " " || sum($code-points)
