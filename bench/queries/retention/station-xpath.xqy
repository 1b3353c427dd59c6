declare namespace s = "http://weather.milowski.com/V/APRS/";
declare variable $start as xs:dateTime external;

/s:aprs/s:report[@from = "CW1367"][@received >= $start]
