/** /MarkLogic/entity-services/entity-services.xqy: what generated converters call, and reading envelopes. It generates no code. */
export const ENTITY_SERVICES_LIBRARY = `xquery version "1.0-ml";
module namespace es = "http://marklogic.com/entity-services";
declare option xdmp:mapping "false";

declare function es:optional($instance as map:map, $key as xs:string, $value as item()*) as map:map {
  if (exists($value)) then map:with($instance, $key, $value) else $instance
};

declare function es:extract-array($sources as item()*, $extract as function(*)) as json:array? {
  if (exists($sources)) then json:to-array($sources ! $extract(.)) else ()
};

declare function es:with-namespace($instance as map:map, $namespace as xs:string?, $prefix as xs:string?) as map:map {
  $instance => es:optional("$namespace", $namespace) => es:optional("$namespacePrefix", $prefix)
};

(: Without the document node, or the element or property that only names the type. :)
declare function es:init-source($sources as item()*, $type as xs:string) as item()* {
  for $source in $sources
  return
    if ($source instance of node()) then
      let $root := es:content($source)
      let $typed := $root/*[local-name() eq $type][* or count($root/*) eq 1]
      return if ($typed and not($root instance of element() and local-name($root) eq $type)) then $typed else $root
    else $source
};

(: A source that has no properties is a reference to an instance. :)
declare function es:init-instance($source as item()*, $type as xs:string) as map:map {
  let $reference := $source ! (
    if (not(. instance of node())) then .
    else if (node("$ref")) then string(node("$ref"))
    else if (* or . instance of object-node()) then ()
    else string()
  )
  return json:object() => map:with("$type", $type) => es:optional("$ref", $reference)
};

declare function es:init-translation-source($sources as item()*, $type as xs:string) as item()* {
  for $source in $sources
  let $instances := es:instances($source)
  return if ($instances) then $instances[local-name() eq $type] else es:init-source($source, $type)
};

declare function es:add-attachments($instance as map:map, $attachments as item()*) as map:map {
  let $kept := $attachments ! (if (. instance of node()) then es:content(.) else .) ! (if (. instance of element()) then xdmp:quote(.) else .)
  return es:optional($instance, "$attachments", (map:get($instance, "$attachments"), $kept))
};

declare function es:add-attachments($instance as map:map, $source-node as item()*, $source as item()*) as map:map {
  es:add-attachments($instance, $source)
};

declare function es:copy-attachments($instance as map:map, $sources as item()*) as map:map {
  es:add-attachments($instance, $sources ! es:instance-get-attachments(root(.)))
};

(: An attachment in the other format is kept as text. :)
declare function es:serialize-attachments($instance as map:map, $format as xs:string) as item()? {
  let $attachments := map:get($instance, "$attachments")
  where exists($attachments)
  return switch ($format)
    case "xml" return <es:attachments>{ $attachments ! es:attachment-in-xml(.) }</es:attachments>
    case "json" return json:object() => map:with("attachments", json:to-array($attachments))
    default return error(xs:QName("XDMP-ARG"), concat("The format of attachments is xml or json, not ", $format))
};

declare function es:instance-get-attachments($document as node()) as item()* {
  es:envelope($document)/(es:attachments/(* | text()[normalize-space()]) | attachments)
};

declare function es:instance-xml-from-document($document as node()) as element()* {
  es:instances($document) ! (if (. instance of element()) then . else es:as-element(.))
};

declare function es:instance-json-from-document($document as node()) as object-node()* {
  es:instances($document) ! xdmp:to-json(es:as-object(.))/node()
};

declare function es:instance-from-document($document as node()) as map:map* {
  es:instances($document) ! es:as-instance(.)
};

declare private function es:content($node as node()) as node()* {
  if ($node instance of document-node()) then $node/(element() | object-node() | array-node() | text()) else $node
};

declare private function es:envelope($node as node()) as node()* {
  es:content($node)/(self::es:envelope | self::object-node()/envelope | self::object-node("envelope"))
};

declare private function es:instances($node as node()) as node()* {
  es:envelope($node)/(es:instance/(* except es:info) | instance/(* except info))
};

declare private function es:attachment-in-xml($attachment as item()) as node()* {
  if ($attachment instance of node() or $attachment instance of map:map) then text { xdmp:quote($attachment) }
  else if (starts-with(string($attachment), "<")) then xdmp:unquote($attachment)/node()
  else text { $attachment }
};

declare private function es:as-element($node as node()) as element() {
  element { local-name($node) } {
    if ($node/node("$ref")) then string($node/node("$ref"))
    else if ($node instance of object-node()) then $node/*[not(starts-with(local-name(), "$"))] ! es:as-element(.)
    else string($node)
  }
};

declare private function es:as-object($instance as node()) as map:map {
  json:object() => map:with(local-name($instance),
    if ($instance instance of element() and $instance/*) then es:properties($instance, json:object(), es:as-object#1)
    else if ($instance instance of element()) then json:object() => map:with("$ref", string($instance))
    else xdmp:from-json($instance))
};

declare private function es:as-instance($instance as node()) as map:map {
  let $start := es:init-instance($instance, local-name($instance))
  return if (map:contains($start, "$ref")) then $start else es:properties($instance, $start, es:as-instance#1)
};

(: A property holds a value, or an instance that is wrapped in the name of its type. :)
declare private function es:properties($instance as node(), $object as map:map, $nested as function(*)) as map:map {
  for $property in $instance/*
  group by $name := local-name($property)
  let $values := $property ! (if (*) then * ! $nested(.) else if (. instance of element()) then string() else xdmp:from-json(.))
  let $isArray := count($property) gt 1 or $property/@datatype = "array" or $property/parent::array-node()
  return map:put($object, $name, if ($isArray) then json:to-array($values) else $values),
  $object
};
`;
