// Valid inputs, which between them use most of each grammar.
export const XQUERY = [
  'xquery version "3.1"; declare namespace p = "urn:p"; declare default order empty least; declare variable $v as xs:integer* external := (1, 2); $v[. > 1] ! (. * 2e0)',
  "declare %private function local:f($a as item()*, $f as function(xs:int) as node()?) as map(xs:string, array(*))? { $f($a)?b?* }; local:f#2, local:f(?, abs#1)",
  "for $x at $i in 1 to 9, $y allowing empty in () let $z := -$x where $z lt 0 group by $k := $x mod 2 order by $k descending empty greatest count $c return ($k, $i, $c)",
  "for tumbling window $w in (1, 2, 3) start $s at $p previous $b when true() only end $e next $n when $e - $s eq 1 return sum($w)",
  `<p:a xmlns:p="urn:p" b="1 {2} &amp; {{"><!--c--><?d e?><![CDATA[<]]>&#x41;{attribute f {1}, text {'it''s'}}<g/></p:a>/p:*/@b/ancestor-or-self::node()[last()]`,
  'typeswitch (1.5) case $d as xs:decimal | element(a, xs:untyped)+ return $d cast as xs:string? default return switch (1) case 1 case 2 return "a" default return ()',
  'try { error(xs:QName("e"), "m") } catch err:FOAR0001 | Q{urn:x}* { $err:code } catch * { ``[a `{1}` b]`` => upper-case() }',
  'try { object-node { "a": array-node { 1, null-node {} } }/a[1 to 2] } catch ($e) { $e/error:code }; binary { "0A" } (: a (: b :) :)',
  'some $a in /b[c = "d"]//e, $f in collection("g")/h[@i > 5] satisfies $a is $f or count($a | $f except $a) idiv 1 instance of xs:int',
  'map { "a": [1, (2, 3)], 2: array { 1 to 3 } }("a")?2, function($x as xs:double) { $x || "a" }(1), element { "a" } { namespace p { "u" }, comment { 1 }, processing-instruction t { 2 } }',
  'declare revalidation skip; declare updating function local:u($n) { insert node <a/> as first into $n, rename node $n as "b" }; copy $c := <c d="1"/>, $e := $c modify (local:u($c), replace value of node $c/@d with 2, delete nodes $e/*) return $c',
  'declare decimal-format f digit = "x"; declare copy-namespaces no-preserve, inherit; declare option xdmp:mapping "false"; declare context item := 1; (# p:q r #) { ordered { . treat as item() } }',
  'cts:search(/a[b], cts:and-query((cts:word-query("c"), cts:not-query("d"))))[1 to 10]/cts:highlight(., "c", <m>{$cts:text}</m>), xdmp:estimate(//a), let $s := 1 return xdmp:set($s, 2)',
];

export const XML = [
  '<?xml version="1.0" encoding="UTF-8" standalone="yes"?><!--a--><b xmlns="urn:b" xmlns:c="urn:c" c:d="1" xml:lang="en">é&#x1F333;&lt;<![CDATA[]]]]><?e f?><c:g/></b>\r\n',
  '<!DOCTYPE a [<!ELEMENT a (b|c)*><!ELEMENT b (#PCDATA)><!ATTLIST b i ID #IMPLIED k (x|y) "x" n CDATA #FIXED "&lt;"><!ENTITY e "t&#38;#38;"><!ENTITY m "<b>&e;</b>"><!ENTITY % p "<!ENTITY q \'r\'>">%p;<!NOTATION g SYSTEM "h">]><a>&m;&q;</a>',
  "<?xml version='1.0' encoding='ISO-8859-1'?><!DOCTYPE a PUBLIC '-//b' 'c.dtd'><a b = ' c\t&quot;'><a><a/></a >d</a>",
];

export const JSON_TEXTS = [
  '{"a": [1, -0.5e+10, true, false, null], "b": {"c": "d\\n\\u00e9\\ud83c\\udf33", "": []}}',
  ' [[[{"é": 12345678901234567890}]], "\\"\\\\\\/", 0E0]\r\n',
];
