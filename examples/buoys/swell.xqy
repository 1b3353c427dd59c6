xquery version "1.0-ml";
(: The highest wave at each buoy near the island, in the feed's last hour. Plain XQuery, which the indexes answer. :)
declare variable $island := cts:point(-17, 180);
declare variable $miles := 100;

let $latest := max(/feed/reading/xs:dateTime(@at))
for $reading in /feed/reading
  [@at > $latest - xs:dayTimeDuration("PT1H")]
  [geo:distance(cts:point(@lat, @lon), $island) <= $miles]
group by $buoy := string($reading/@buoy)
order by $buoy
return $buoy || ": " || count($reading) || " readings, waves up to " || max($reading/@wave) || " m"
