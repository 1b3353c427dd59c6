xquery version "1.0-ml";
(: The latest reading of each station in reach.
   Whatever has a lat and a lon can go on the map. :)

declare variable $middle := cts:point(48.1, 11.6);
declare variable $miles := 1250;

for $station in collection("example-weather")/station
let $place := cts:point($station/@lat, $station/@lon)
let $latest := $station/reading[last()]
where geo:distance($place, $middle) <= $miles
order by number($latest/celsius) descending
return
  <weather>
    { $station/(@name, @lat, @lon) }
    { $latest/(celsius, wind) }
  </weather>
