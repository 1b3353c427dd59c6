/** /MarkLogic/json/json.xqy: between XML and JSON, by the strategies basic, full and custom. */
export const JSON_LIBRARY = String.raw`xquery version "1.0-ml";
module namespace json = "http://marklogic.com/xdmp/json";
declare namespace basic = "http://marklogic.com/xdmp/json/basic";
declare option xdmp:mapping "false";

declare function json:config($strategy as xs:string) as map:map {
  if ($strategy = ("basic", "full", "custom")) then map:entry("strategy", $strategy)
  else error(xs:QName("json:INVALID-STRATEGY"), concat("The strategy is basic, full or custom, not ", $strategy))
};

declare function json:check-config($config as map:map) as element(json:report)* {
  let $known := tokenize("strategy array-element-names full-element-names ignore-element-names ignore-attribute-names attribute-names
    element-namespace element-namespace-prefix attribute-namespace attribute-namespace-prefix attribute-prefix
    json-attributes json-children text-value camel-case whitespace")
  return (
    map:keys($config)[not(. = $known)] ! concat("The setting ", ., " is not supported"),
    "The strategy is basic, full or custom"[not(map:get($config, "strategy") = ("basic", "full", "custom"))],
    "The setting whitespace is preserve or ignore"[map:get($config, "whitespace")[not(. = ("preserve", "ignore"))]]
  ) ! <json:report>{ . }</json:report>
};

declare function json:transform-to-json($node as node()) as document-node()? {
  json:transform-to-json($node, json:config("basic"))
};

declare function json:transform-to-json($node as node(), $config as map:map) as document-node()? {
  xdmp:to-json(json:transform-to-json-object($node, $config))
};

declare function json:transform-to-json-string($node as node()) as xs:string {
  json:transform-to-json-string($node, json:config("basic"))
};

declare function json:transform-to-json-string($node as node(), $config as map:map) as xs:string {
  xdmp:to-json-string(json:transform-to-json-object($node, $config))
};

declare function json:transform-to-json-xml($node as node()) as element() {
  json:transform-to-json-xml($node, json:config("basic"))
};

declare function json:transform-to-json-xml($node as node(), $config as map:map) as element() {
  <wrapper>{ json:transform-to-json-object($node, $config) }</wrapper>/*
};

declare function json:transform-to-json-object($node as node()) as item()* {
  json:transform-to-json-object($node, json:config("basic"))
};

declare function json:transform-to-json-object($node as node(), $config as map:map) as item()* {
  for $root in if ($node instance of document-node()) then $node/* else $node
  return
    if (map:get($config, "strategy") = "basic") then json:basic-value($root)
    else json:members($root, json:object(), $config)
};

declare function json:transform-from-json($json as item()) as item()* {
  json:transform-from-json($json, json:config("basic"))
};

declare function json:transform-from-json($json as item(), $config as map:map) as item()* {
  let $node :=
    typeswitch ($json)
    case xs:string | xs:untypedAtomic return xdmp:unquote($json, (), "format-json")/node()
    case element(json:object) return xdmp:to-json(json:object($json))/node()
    case element(json:array) return xdmp:to-json(json:array($json))/node()
    case element(map:map) return xdmp:to-json(map:map($json))/node()
    default return xdmp:to-json($json)/node()
  return
    if (map:get($config, "strategy") = "basic") then json:basic-element("json", $node)
    else json:content($node, $config)
};

(: The basic strategy keeps any JSON, in elements that state their types. :)

declare private function json:basic-element($name as xs:string, $node as node()) as element() {
  let $kind := xdmp:node-kind($node)
  return element { QName("http://marklogic.com/xdmp/json/basic", $name) } {
    attribute type { if ($kind eq "text") then "string" else $kind },
    if ($kind eq "object") then $node/node() ! json:basic-element(xdmp:encode-for-NCName(local-name(.)), .)
    else if ($kind eq "array") then $node/node() ! json:basic-element("item", .)
    else string($node)
  }
};

declare private function json:basic-value($element as node()) as item()? {
  if (not($element instance of element() and $element/self::basic:*)) then
    error(xs:QName("json:INVALID-NODE"), "The basic strategy takes only elements in http://marklogic.com/xdmp/json/basic")
  else switch (string($element/@type))
    case "object" return
      let $object := json:object()
      return ($element/* ! map:put($object, xdmp:decode-from-NCName(local-name(.)), json:basic-value(.)), $object)
    case "array" return
      let $array := json:array()
      return ($element/* ! json:array-push($array, json:basic-value(.)), $array)
    case "number" return xdmp:from-json-string($element)
    case "boolean" return xs:boolean($element)
    case "null" return ()
    default return string($element)
};

(: The full strategy is the custom one with every element named in full-element-names. :)

declare private function json:setting($config as map:map, $name as xs:string) as item()* {
  for $value in map:get($config, $name)
  return if ($value instance of json:array) then json:array-values($value) else $value
};

declare private function json:key($config as map:map, $name as xs:string, $default as xs:string) as xs:string {
  (map:get($config, $name), $default)[1]
};

declare private function json:is-listed($name as xs:QName, $config as map:map, $list as xs:string) as xs:boolean {
  some $each in json:setting($config, $list) satisfies
    if ($each instance of xs:QName) then $each eq $name else $each eq local-name-from-QName($name)
};

declare private function json:is-full($name as xs:QName, $config as map:map) as xs:boolean {
  map:get($config, "strategy") = "full" or json:is-listed($name, $config, "full-element-names")
};

declare private function json:name-in-json($node as node(), $config as map:map) as xs:string {
  let $words := tokenize(local-name($node), "-")
  return
    if (map:get($config, "camel-case")) then
      string-join(($words[1], tail($words) ! concat(upper-case(substring(., 1, 1)), substring(., 2))))
    else local-name($node)
};

declare private function json:name-in-xml($key as xs:string, $kind as xs:string, $config as map:map) as xs:QName {
  let $name := if (map:get($config, "camel-case")) then lower-case(replace($key, "(.)(\p{Lu})", "$1-$2")) else $key
  return QName(
    map:get($config, concat($kind, "-namespace")),
    string-join((
      map:get($config, concat($kind, "-namespace-prefix"))[. ne ""],
      if ($name castable as xs:NCName) then $name else xdmp:encode-for-NCName($name)
    ), ":")
  )
};

(: Adds a property for each name among the elements and attributes. A name that repeats has an array. :)
declare private function json:members($nodes as node()*, $object as json:object, $config as map:map) as json:object {
  for $node in $nodes
  let $prefix := if ($node instance of attribute()) then json:key($config, "attribute-prefix", "") else ""
  group by $key := concat($prefix, json:name-in-json($node, $config))
  let $values := $node ! (if (. instance of attribute()) then string() else json:value(., $config))
  let $isArray := count($node) gt 1 or json:is-listed(node-name($node[1]), $config, "array-element-names")
  return map:put($object, $key, if ($isArray) then json:to-array($values) else $values),
  $object
};

declare private function json:value($element as element(), $config as map:map) as item() {
  let $attributes := $element/@*[not(json:is-listed(node-name(.), $config, "ignore-attribute-names"))]
  let $children := $element/(
    *[not(json:is-listed(node-name(.), $config, "ignore-element-names"))] |
    text()[normalize-space() or not(map:get($config, "whitespace") = "ignore")]
  )
  let $text := string-join($children[self::text()])
  let $object := json:object()
  return
    if (json:is-full(node-name($element), $config)) then (
      if ($attributes) then
        map:put($object, json:key($config, "json-attributes", "_attributes"), json:members($attributes, json:object(), $config))
      else (),
      if ($children) then
        map:put($object, json:key($config, "json-children", "_children"),
          json:to-array($children ! (if (self::text()) then string() else json:members(., json:object(), $config))))
      else (),
      $object
    )
    else if ($attributes or $children[self::*]) then (
      json:members(($attributes, $children[self::*]), $object, $config),
      if ($text) then map:put($object, json:key($config, "text-value", "_value"), $text) else ()
    )
    else $text
};

(: The attributes and children that a JSON value stands for. :)
declare private function json:content($node as node(), $config as map:map) as node()* {
  typeswitch ($node)
  case array-node() return $node/node() ! json:content(., $config)
  case object-node() return
    let $nodes := $node/node() ! json:property(local-name(.), ., $config)
    return ($nodes[. instance of attribute()], $nodes[not(. instance of attribute())])
  default return text { string($node) }
};

declare private function json:property($key as xs:string, $node as node(), $config as map:map) as node()* {
  let $prefix := json:key($config, "attribute-prefix", "")
  return
    if ($key eq json:key($config, "json-attributes", "_attributes")) then
      $node/node() ! attribute { json:name-in-xml(local-name(.), "attribute", $config) } { string() }
    else if ($key = (json:key($config, "json-children", "_children"), json:key($config, "text-value", "_value"))) then
      json:content($node, $config)
    else if ($prefix and starts-with($key, $prefix)) then
      attribute { json:name-in-xml(substring-after($key, $prefix), "attribute", $config) } { string($node) }
    else if ($key = json:setting($config, "attribute-names")) then
      attribute { json:name-in-xml($key, "attribute", $config) } { string($node) }
    else if ($node instance of array-node()) then $node/node() ! json:property($key, ., $config)
    else element { json:name-in-xml($key, "element", $config) } { json:content($node, $config) }
};
`;
