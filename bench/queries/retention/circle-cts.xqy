declare namespace s = "http://weather.milowski.com/V/APRS/";
declare variable $start as xs:dateTime external;

cts:search(/s:aprs/s:report, cts:and-query((
  cts:element-attribute-range-query(xs:QName("s:report"), xs:QName("received"), ">=", $start),
  cts:element-attribute-pair-geospatial-query(
    xs:QName("s:report"), xs:QName("latitude"), xs:QName("longitude"), cts:circle(50, cts:point(40.7, -74.2))
  )
)))
