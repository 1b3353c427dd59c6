/** /MarkLogic/appservices/utils/rest.xqy: rewriting URLs and checking requests by a description of the endpoints. */
export const REST_LIBRARY = String.raw`xquery version "1.0-ml";
module namespace rest = "http://marklogic.com/appservices/rest";
declare option xdmp:mapping "false";

declare private variable $CRITERIA := ("uri", "method", "accept", "content-type", "conditions", "params");

declare function rest:rewrite($options as element(rest:options)) as xs:string? {
  rest:rewrite($options, $CRITERIA)
};

declare function rest:rewrite($options as element(rest:options), $criteria as xs:string+) as xs:string? {
  for $request in rest:matching-request($options, $criteria)
  let $fixed := $request/rest:uri-param
  let $derived := rest:declared($request)[@from or not(@name = xdmp:get-request-field-names())]
  let $pairs := (
    for $param in $fixed
    return rest:pair($param/@name, rest:from-uri($param)),
    for $param in $derived, $value in rest:texts($param)
    return rest:pair($param/@name, $value),
    for $pair in tokenize(substring-after(xdmp:get-request-url(), "?"), "&amp;")[.]
    let $name := xdmp:url-decode(substring-before($pair || "=", "="))
    where not($name = ($fixed, $derived)/@name) and (rest:policy($request) ne "ignore" or $name = rest:known($request))
    return $pair
  )
  let $endpoint := if ($request/@uri) then rest:substituted($request, $request/@endpoint) else string($request/@endpoint)
  return $endpoint || (if (empty($pairs)) then "" else if (contains($endpoint, "?")) then "&amp;" else "?") || string-join($pairs, "&amp;")
};

declare function rest:matching-request($options as element(rest:options)) as element(rest:request)? {
  rest:matching-request($options, $CRITERIA)
};

declare function rest:matching-request($options as element(rest:options), $criteria as xs:string+) as element(rest:request)? {
  $criteria[not(. = $CRITERIA)] ! error(xs:QName("XDMP-ARG"), "A request cannot be matched by " || .),
  head($options/rest:request[not($criteria = "uri") or matches(rest:path(), string(@uri))][rest:passes(., $criteria)])
};

(: The parameters of a request that has been rewritten, with their types. :)
declare function rest:process-request($request as element(rest:request)) as map:map {
  rest:check($request, $CRITERIA),
  rest:parameters($request, true())
};

declare function rest:get-raw-query-params() as map:map {
  map:new(xdmp:get-request-field-names() ! map:entry(., xdmp:get-request-field(.)))
};

declare function rest:report-error($error as element()) as element() {
  <div xmlns="http://www.w3.org/1999/xhtml" class="error">
    <h1>{ string(($error/error:name[. ne ""], $error/error:code)[1]) }</h1>
    <p>{ string(($error/error:format-string[. ne ""], $error/error:message)[1]) }</p>
  </div>
};

declare private function rest:fail($name as xs:string, $message as xs:string) {
  error(xs:QName("rest:" || $name), "REST-" || $name, $message)
};

declare private function rest:path() as xs:string {
  substring-before(xdmp:get-request-url() || "?", "?")
};

declare private function rest:pair($name as xs:string, $value as xs:anyAtomicType) as xs:string {
  encode-for-uri($name) || "=" || encode-for-uri(string($value))
};

(: A pattern that matches the empty string cannot be replaced, so both sides get one more character. :)
declare private function rest:substituted($request as element(), $template as xs:string) as xs:string {
  let $pattern := string($request/@uri)
  let $groups := analyze-string("!" || rest:path(), "^!" || (if (starts-with($pattern, "^")) then "" else ".*?") || "(?:" || replace($pattern, "^\^", "") || ")")
  return string-join(analyze-string($template, "\$(\d)")/* ! (
    if (*) then let $number := string(*) return string(($groups//*[@nr eq $number])[1]) else string()
  ))
};

declare private function rest:from-uri($param as element(rest:uri-param)) as xs:string {
  xdmp:url-decode(replace(rest:substituted($param/.., $param), "\+", "%2B"))
};

declare private function rest:http($request as element()) as element(rest:http)? {
  head($request/rest:http[tokenize(upper-case(@method)) = (xdmp:get-request-method(), "ANY")])
};

declare private function rest:declared($request as element()) as element(rest:param)* {
  ($request, rest:http($request))/rest:param
};

declare private function rest:known($request as element()) as xs:string* {
  rest:declared($request)/(@name, @from, @alias) ! tokenize(., "\|")
};

declare private function rest:policy($request as element()) as xs:string {
  (rest:http($request)/@user-params, $request/@user-params, $request/parent::rest:options/@user-params, "forbid")[1]
};

declare private function rest:passes($request as element(), $criteria as xs:string*) as xs:boolean {
  try {
    rest:check($request, $criteria),
    if ($criteria = "params") then exists(rest:parameters($request, false())) else true()
  } catch rest:* { false() }
};

declare private function rest:check($request as element(), $criteria as xs:string*) as empty-sequence() {
  if ($criteria = "method" and not(rest:http($request)) and ($request/rest:http or xdmp:get-request-method() ne "GET"))
  then rest:fail("UNSUPPORTEDMETHOD", "The method " || xdmp:get-request-method() || " is not allowed") else (),
  for $condition in ($request, rest:http($request))/(* except (rest:param, rest:uri-param, rest:http))
  let $kind := (local-name($condition)[. = ("accept", "content-type")], "conditions")[1]
  (: Several media types are alternatives. :)
  let $choices := if ($kind eq "conditions") then $condition else $condition/../*[node-name() eq node-name($condition)]
  where $criteria = $kind and not($choices[rest:holds(.)])
  return rest:fail(if ($kind eq "accept") then "UNACCEPTABLETYPE" else "FAILEDCONDITION", "The request fails the condition " || local-name($condition))
};

declare private function rest:holds($condition as element()) as xs:boolean {
  typeswitch ($condition)
  case element(rest:and) return every $part in $condition/* satisfies rest:holds($part)
  case element(rest:or) return some $part in $condition/* satisfies rest:holds($part)
  case element(rest:auth) return xdmp:has-privilege($condition/rest:privilege ! normalize-space(), ($condition/rest:kind, "execute")[1])
  case element(rest:user-agent) return matches(string-join(xdmp:get-request-header("User-Agent")), $condition)
  case element(rest:accept) return rest:has-type(xdmp:get-request-header("Accept", "*/*"), $condition)
  case element(rest:content-type) return rest:has-type(xdmp:get-request-header("Content-Type"), $condition)
  case element(rest:function) return
    xdmp:apply(xdmp:function(QName($condition/@ns, $condition/@apply), $condition/@at), rest:path(), $condition)
  default return error(xs:QName("XDMP-ARG"), "There is no condition " || name($condition))
};

declare private function rest:has-type($headers as xs:string*, $type as xs:string) as xs:boolean {
  let $wanted := tokenize(lower-case(normalize-space($type)), "/")
  return some $range in $headers ! tokenize(lower-case(.), ",") ! normalize-space(substring-before(. || ";", ";")) satisfies
    every $at in (1, 2) satisfies tokenize($range, "/")[$at] ! ("*" = (., $wanted[$at]) or . eq $wanted[$at])
};

(: Before it is rewritten, a request does not have the parameters that come from its URI. :)
declare private function rest:parameters($request as element(), $isRewritten as xs:boolean) as map:map {
  let $fixed := $request/rest:uri-param
  let $policy := rest:policy($request)
  return map:new((
    for $name in xdmp:get-request-field-names()[not(. = (rest:known($request), $fixed/@name))][$policy ne "ignore"]
    return
      if ($policy eq "forbid") then rest:fail("UNSUPPORTEDPARAM", "The parameter " || $name || " is not allowed")
      else map:entry($name, xdmp:get-request-field($name)),
    for $param in ($fixed, rest:declared($request))
    let $texts := if ($param/self::rest:uri-param and not($isRewritten)) then rest:from-uri($param) else rest:texts($param)
    return map:entry($param/@name, rest:typed($param, $texts))
  ))
};

declare private function rest:texts($param as element()) as item()* {
  let $names := if ($param/@from) then $param/@from else ($param/@name, tokenize($param/@alias, "\|"))
  let $given := $names ! xdmp:get-request-field(.)
  return
    if (empty($given)) then $param/@default/string()
    else if (not($param/@match)) then $given
    else for $text in $given return
      if (not(matches($text, $param/@match))) then rest:fail("INVALIDPARAM", "The parameter " || $param/@name || " does not match " || $param/@match)
      else if (string($param)) then replace($text, $param/@match, $param)
      else $text
};

declare private function rest:typed($param as element(), $texts as item()*) as item()* {
  let $subject := "The parameter " || $param/@name
  return
    if (empty($texts) and $param/@required = "true") then rest:fail("REQUIREDPARAM", $subject || " is required")
    else if (count($texts) gt 1 and not($param/@repeatable = "true")) then rest:fail("REPEATEDPARAM", $subject || " cannot be repeated")
    else for $text in $texts return
      if ($param/@values and not($text = tokenize($param/@values, "\|"))) then rest:fail("INVALIDPARAM", $subject || " is one of " || $param/@values)
      else if (not($param/@as)) then $text
      else if (xdmp:castable-as("http://www.w3.org/2001/XMLSchema", $param/@as, $text)) then function-lookup(xs:QName("xs:" || $param/@as), 1)($text)
      else rest:fail("INVALIDTYPE", $subject || " is not of the type " || $param/@as)
};
`;
