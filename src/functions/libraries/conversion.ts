/** The part of /MarkLogic/conversion/convert.xqy that takes URIs apart. */
export const CONVERSION_LIBRARY = String.raw`xquery version "3.1";
module namespace cvt = "http://marklogic.com/cpf/convert";

declare function cvt:basepath($uri as xs:string) as xs:string {
  if (matches($uri, "[/\\]")) then replace($uri, "[/\\][^/\\]*$", "") else ""
};

declare function cvt:basename($uri as xs:string) as xs:string {
  string(tokenize(tokenize($uri, "[?#]")[1], "[/\\]")[last()])
};

declare function cvt:destination-uri($uri as xs:string, $extension as xs:string) as xs:string {
  let $name := string(tokenize($uri, "[/\\]")[last()])
  return substring($uri, 1, string-length($uri) - string-length($name)) || translate($name, ".", "_") || $extension
};`;
