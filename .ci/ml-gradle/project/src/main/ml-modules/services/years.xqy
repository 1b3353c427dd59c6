module namespace years = "http://marklogic.com/rest-api/resource/years";
import module namespace shelf = "urn:library" at "/shelf.xqy";

declare function years:get($context as map:map, $params as map:map) as document-node() {
  xdmp:security-assert("urn:library:lend", "execute"),
  map:put($context, "output-types", "text/plain"),
  document { string-join(shelf:years() ! string(), " ") }
};
