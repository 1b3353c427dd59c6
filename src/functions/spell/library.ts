/** /MarkLogic/spell.xqy: keeping dictionaries, as XML or JSON. */
export const SPELL_LIBRARY = `xquery version "1.0-ml";
module namespace spell = "http://marklogic.com/xdmp/spell";
declare option xdmp:mapping "false";

declare function spell:make-dictionary($words as xs:string*) as item() {
  spell:make-dictionary($words, "element")
};

declare function spell:make-dictionary($words as xs:string*, $kind as xs:string) as item() {
  switch ($kind)
  case "element" return <dictionary xmlns="http://marklogic.com/xdmp/spell">{ $words ! <word>{ . }</word> }</dictionary>
  case "object" return json:object() => map:with("words", json:to-array($words))
  default return error(xs:QName("XDMP-ARG"), concat("A dictionary is an element or an object, not ", $kind))
};

declare function spell:insert($uri as xs:string, $dictionary as item()) as empty-sequence() {
  xdmp:document-insert($uri, if ($dictionary instance of node()) then $dictionary else xdmp:to-json($dictionary),
    xdmp:default-permissions(), ("http://marklogic.com/xdmp/documents", "http://marklogic.com/xdmp/spell"))
};

declare function spell:load($path as xs:string, $uri as xs:string) as empty-sequence() {
  spell:insert($uri, xdmp:document-get($path))
};

declare function spell:add-word($uri as xs:string, $word as xs:string) as empty-sequence() {
  let $list := spell:list($uri)
  where not($list/node()[string() eq $word])
  return xdmp:node-insert-child($list, if ($list instance of element()) then spell:make-dictionary($word)/* else text { $word })
};

declare function spell:remove-word($uri as xs:string, $word as xs:string) as empty-sequence() {
  spell:list($uri)/node()[string() eq $word] ! xdmp:node-delete(.)
};

declare private function spell:list($uri as xs:string) as node() {
  let $list := doc($uri)/(spell:dictionary | object-node()/array-node("words"))
  return if ($list) then $list else error(xs:QName("XDMP-DOCNOTFOUND"), concat("There is no dictionary ", $uri))
};
`;
