declare namespace s = "http://weather.milowski.com/V/APRS/";
declare variable $start as xs:dateTime external;

cts:search(/s:aprs/s:report, cts:and-query((
  cts:element-attribute-range-query(xs:QName("s:report"), xs:QName("received"), ">=", $start),
  cts:element-attribute-range-query(xs:QName("s:report"), xs:QName("from"), "=", "CW1367")
)))
