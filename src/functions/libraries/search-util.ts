/** /MarkLogic/rest-api/lib/search-util.xqy, as far as transforms use it. */
export const SEARCH_UTIL_LIBRARY = `xquery version "1.0-ml";
module namespace util = "http://marklogic.com/rest-api/lib/search-util";
import module namespace json = "http://marklogic.com/xdmp/json" at "/MarkLogic/json/json.xqy";

declare function util:build-val-results-config() as map:map {
  json:config("custom")
    => map:with("whitespace", "ignore")
    => map:with("array-element-names", ("distinct-value", "tuple", "aggregate-result"))
};
`;
