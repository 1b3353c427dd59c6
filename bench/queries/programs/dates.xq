xquery version "3.1";
(: Date arithmetic, decimals and formatting: a statement of daily interest. :)
declare variable $n as xs:integer external := 60000;

let $lines :=
  for $i in 1 to $n
  let $day := xs:date("2001-01-01") + xs:dayTimeDuration("P1D") * ($i mod 9000)
  let $amount := round-half-to-even(($i mod 5000) * 1.0375 + 0.25, 2)
  where month-from-date($day) != 8
  return format-date($day, "[D01] [MNn] [Y]") || ": " || format-number($amount, "#,##0.00")
return count($lines) || " " || sum($lines ! string-length()) || " " || $lines[last()]
