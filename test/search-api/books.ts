/** A small library, with the indexes and options that both front ends are tested on. */

const range = (type: string, localname: string) => ({ "scalar-type": type, "namespace-uri": "", localname });

export const INDEXES = {
  "range-element-index": [range("string", "author"), range("int", "year"), range("date", "added")],
  "range-element-attribute-index": [
    { ...range("string", "lang"), "parent-namespace-uri": "", "parent-localname": "book" },
  ],
  "geospatial-element-index": [{ "namespace-uri": "", localname: "place", "coordinate-system": "wgs84" }],
};

export const INSERT_BOOKS = `
  for $book at $n in (
    <book lang="en"><title>The Quick Fox</title><author>Ann Lee</author><year>1990</year><place>10,10</place>
      <p>A quick brown <b>fox</b> jumps over the lazy dog.</p></book>,
    <book lang="fr"><title>Dog Days</title><author>Bo</author><year>2005</year><year>1950</year><place>12,14</place>
      <p>One dog.</p><p>Another dog, and a cat.</p></book>,
    <book lang="en"><title>Cats</title><author>Ann Lee</author><year>2020</year><place>50,50</place>
      <added>{ current-date() - xs:dayTimeDuration("P1D") }</added><p>The cat sleeps.</p></book>)
  return xdmp:document-insert("/b/" || $n || ".xml", $book, (), "shelf/" || $book/@lang),
  xdmp:document-insert("/j/4.json", object-node { "title": "Fox facts", "author": "Cy", "year": 2010,
    "about": object-node { "tags": array-node { "wild", "red" }, "new": true() } }, (), "other");
  xdmp:document-set-property("/j/4.json", <note>signed</note>)`;

export const CONSTRAINTS = `
  <constraint name="title"><word><element ns="" name="title"/></word></constraint>
  <constraint name="lang"><value><element ns="" name="book"/><attribute ns="" name="lang"/></value></constraint>
  <constraint name="by"><range type="xs:string"><element ns="" name="author"/>
    <facet-option>frequency-order</facet-option></range></constraint>
  <constraint name="year"><range type="xs:int"><element ns="" name="year"/>
    <bucket name="old" lt="2000">Old</bucket><bucket name="new" ge="2000">New</bucket></range></constraint>
  <constraint name="added"><range type="xs:date"><element ns="" name="added"/>
    <computed-bucket name="week" ge="-P7D" lt="P1D" anchor="start-of-day"/></range></constraint>
  <constraint name="shelf"><collection prefix="shelf/"/></constraint>
  <constraint name="in"><container><element ns="" name="p"/></container></constraint>
  <constraint name="note"><properties/></constraint>
  <constraint name="at"><geo-elem><element ns="" name="place"/>
    <heatmap s="0" w="0" n="60" e="60" latdivs="2" londivs="2"/></geo-elem></constraint>
  <operator name="sort"><state name="year"><sort-order direction="descending"><element name="year"/></sort-order></state>
  </operator>
  <values name="years"><range><element name="year"/></range><aggregate apply="max"/><aggregate apply="median"/></values>
  <tuples name="pairs"><range><element name="author"/></range><uri/></tuples>
  <default-suggestion-source><word><element name="p"/></word></default-suggestion-source>`;

export const CUSTOM = `module namespace c = "custom";
  declare namespace search = "http://marklogic.com/appservices/search";
  declare function c:text($name as xs:string, $right as schema-element(cts:query)) as schema-element(cts:query) {
    <x>{ cts:directory-query("/" || $right//cts:text || "/") }</x>/*
  };
  declare function c:tree($query as element(), $options as element(search:options)) {
    cts:directory-query("/" || $query/search:text || "/")
  };
  declare function c:start($constraint, $query, $options, $weight, $forests) { cts:uris((), (), $query) };
  declare function c:finish($start, $constraint, $query, $options, $weight, $forests) {
    <search:facet name="{ $constraint/@name }"><search:facet-value name="all" count="{ count($start) }"/></search:facet>
  };
  declare function c:snippet($result, $query as schema-element(cts:query), $options) {
    <search:snippet><search:match path="/">{ string(($result//title)[1]) }</search:match></search:snippet>
  };
  declare function c:decorate($uri) { attribute link { "/show" || $uri } };`;
