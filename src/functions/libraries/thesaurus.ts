/** /MarkLogic/thesaurus.xqy. It takes entries only as elements. */
export const THESAURUS_LIBRARY = `xquery version "1.0-ml";
module namespace thsr = "http://marklogic.com/xdmp/thesaurus";
declare option xdmp:mapping "false";

declare function thsr:insert($uri as xs:string, $thesaurus as element(thsr:thesaurus)) as empty-sequence() {
  xdmp:document-insert($uri, $thesaurus, xdmp:default-permissions(),
    ("http://marklogic.com/xdmp/documents", "http://marklogic.com/xdmp/thesaurus"))
};

declare function thsr:load($path as xs:string, $uri as xs:string) as empty-sequence() {
  thsr:insert($uri, xdmp:document-get($path)/*)
};

declare function thsr:lookup($uris as xs:string*, $term as xs:string) as element(thsr:entry)* {
  thsr:entries($uris)[thsr:is-for(., $term)]
};

declare function thsr:lookup($uris as xs:string*, $term as xs:string, $kind as xs:string) as item()* {
  switch ($kind)
  case "elements" return thsr:lookup($uris, $term)
  case "objects" return thsr:lookup($uris, $term) ! thsr:as-object(.)
  default return error(xs:QName("XDMP-ARG"), concat("Entries are elements or objects, not ", $kind))
};

declare function thsr:query-lookup($uris as xs:string*, $query as cts:query) as element(thsr:entry)* {
  let $terms := <query>{ $query }</query>//cts:text
  return thsr:entries($uris)[thsr:is-for(., $terms)]
};

declare function thsr:set-entry($uri as xs:string, $entry as element(thsr:entry)) as empty-sequence() {
  let $old := thsr:lookup($uri, $entry/thsr:term)[deep-equal(* except (thsr:term, thsr:synonym), $entry/(* except (thsr:term, thsr:synonym)))]
  return
    if ($old) then xdmp:node-replace($old[1], $entry)
    else if (doc-available($uri)) then xdmp:node-insert-child(doc($uri)/thsr:thesaurus, $entry)
    else thsr:insert($uri, <thsr:thesaurus>{ $entry }</thsr:thesaurus>)
};

declare function thsr:remove-entry($uris as xs:string*, $entry as element(thsr:entry)) as empty-sequence() {
  thsr:entries($uris)[deep-equal(., $entry)] ! xdmp:node-delete(.)
};

declare function thsr:remove-term($uris as xs:string*, $term as xs:string) as empty-sequence() {
  thsr:lookup($uris, $term) ! xdmp:node-delete(.)
};

declare function thsr:add-synonym($entry as element(thsr:entry), $synonym as element(thsr:synonym)) as empty-sequence() {
  if ($entry/thsr:synonym[deep-equal(., $synonym)]) then () else xdmp:node-insert-child($entry, $synonym)
};

declare function thsr:remove-synonym($entry as element(thsr:entry), $synonym as element(thsr:synonym)) as empty-sequence() {
  $entry/thsr:synonym[every $part in $synonym/* satisfies *[deep-equal(., $part)]] ! xdmp:node-delete(.)
};

declare function thsr:expand(
  $query as cts:query, $entries as element(thsr:entry)*, $weight as xs:double?, $threshold as xs:double?, $filter as node()*
) as cts:query {
  let $wanted := $entries[empty($filter) or (some $part in .//*, $each in $filter satisfies deep-equal($part, $each))]
  return cts:query(thsr:expanded(<query>{ $query }</query>/*, $wanted, $weight, $threshold))
};

declare private function thsr:entries($uris as xs:string*) as element(thsr:entry)* {
  $uris ! doc(.)/thsr:thesaurus/thsr:entry
};

declare private function thsr:as-object($holder as element()) as json:object {
  let $object := json:object()
  return (
    $holder/(* except thsr:synonym) ! map:put($object, if (self::thsr:part-of-speech) then "partOfSpeech" else local-name(), string()),
    if ($holder/thsr:synonym) then map:put($object, "synonyms", json:to-array($holder/thsr:synonym ! thsr:as-object(.))) else (),
    $object
  )
};

declare private function thsr:is-for($entry as element(), $terms as xs:string*) as xs:boolean {
  lower-case($entry/thsr:term) = $terms ! lower-case(.)
};

declare private function thsr:expanded($node as node(), $entries as element()*, $weight as xs:double?, $threshold as xs:double?) as node() {
  let $synonyms := if ($node/cts:text) then distinct-values($entries[thsr:is-for(., $node/cts:text)]/thsr:synonym/thsr:term) else ()
  return
    if (exists($synonyms) and not(($node/@weight, 1)[1] > $threshold) and not($node/cts:option = "wildcarded")) then
      <cts:or-query>{
        $node,
        element { node-name($node) } {
          if (exists($weight)) then attribute weight { $weight } else $node/@weight,
          $node/(* except (cts:text, cts:option)), $synonyms ! <cts:text>{ $node/cts:text[1]/@*, . }</cts:text>, $node/cts:option
        }
      }</cts:or-query>
    else if ($node//cts:text/parent::* except $node) then
      element { node-name($node) } { $node/@*, $node/node() ! thsr:expanded(., $entries, $weight, $threshold) }
    else $node
};
`;
