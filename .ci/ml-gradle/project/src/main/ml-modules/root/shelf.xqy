module namespace shelf = "urn:library";

declare function shelf:years() as xs:int* {
  cts:element-values(xs:QName("year"))
};
