declare namespace s = "http://weather.milowski.com/V/APRS/";
declare variable $start as xs:dateTime external;

/s:aprs/s:report[@received >= $start][@latitude]
  [geo:distance(cts:point(@latitude, @longitude), cts:point(40.7, -74.2)) <= 50]
